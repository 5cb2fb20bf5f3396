# Run by the install: makes a man page of the --help of `program` and of each command that it lists.

find_program(HELP2MAN help2man)
if(NOT HELP2MAN)
    message(WARNING "help2man is not installed, so this install has no man pages")
    return()
endif()

cmake_path(ABSOLUTE_PATH man_dir BASE_DIRECTORY "${CMAKE_INSTALL_PREFIX}/")
cmake_path(GET program PARENT_PATH program_dir)
file(INSTALL DESTINATION "${man_dir}" TYPE DIRECTORY FILES "")

function(install_man_page name command summary see_also)
    execute_process(COMMAND ${HELP2MAN} --no-info --name "${summary}" "./${command}"
        WORKING_DIRECTORY "${program_dir}" OUTPUT_VARIABLE page COMMAND_ERROR_IS_FATAL ANY)
    # help2man names every page after the program, and takes argp's headings for paragraphs.
    string(TOUPPER ${name} title)
    string(REPLACE "\n.TH TRIPOD " "\n.TH ${title} " page "${page}")
    string(REPLACE "\n.SH NAME\ntripod " "\n.SH NAME\n${name} " page "${page}")
    string(REGEX REPLACE "\n\\.IP\n([^\n]+):\n" "\n.SS \"\\1\"\n" page "${page}")

    set(path "${man_dir}/${name}.1")
    message(STATUS "Installing: $ENV{DESTDIR}${path}.gz")
    file(WRITE "$ENV{DESTDIR}${path}" "${page}.SH \"SEE ALSO\"\n${see_also}\n")
    file(CHMOD "$ENV{DESTDIR}${path}" PERMISSIONS OWNER_READ OWNER_WRITE GROUP_READ WORLD_READ)
    execute_process(COMMAND gzip -9nf "$ENV{DESTDIR}${path}" COMMAND_ERROR_IS_FATAL ANY)
    set(CMAKE_INSTALL_MANIFEST_FILES ${CMAKE_INSTALL_MANIFEST_FILES} "${path}.gz" PARENT_SCOPE)
endfunction()

execute_process(COMMAND "${program}" --help OUTPUT_VARIABLE help COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCH "\nCommands[^\n]*(\n  [^\n]+)+" table "${help}")
set(command_pages "")
while(table MATCHES "\n  ([a-z]+)[^\n]*  ([^\n]+)(.*)")
    set(table "${CMAKE_MATCH_3}")
    string(APPEND command_pages ".BR tripod\\-${CMAKE_MATCH_1} (1)\n")
    install_man_page(tripod-${CMAKE_MATCH_1} "tripod ${CMAKE_MATCH_1}" "${CMAKE_MATCH_2}" ".BR tripod (1)")
endwhile()
install_man_page(tripod tripod "${description}" ".na\n.nh\n${command_pages}.PP\nThe manual is in share/doc/tripod.")
