# Bash completion for tripod. Commands, flags and their values all come from the program's own output.
# shellcheck shell=bash

# Prints the values that a flag is known to take: _tripod_values PROGRAM HELP FLAG
_tripod_values() {
    case $3 in
    --controller) "$1" list 2>/dev/null | sed -n 's/^ *[0-9]*  \([[:alnum:]_-]*\): .*/\1/p' ;;
    --set) "$1" list 2>/dev/null | awk '
        /^ *[0-9]+  [[:alnum:]_-]+: / { name = substr($2, 1, length($2) - 1) }
        /^ +[[:alnum:]_-]+=/ { sub(/=.*/, "=", $1); print name "." $1 }' ;;
    # The others name their choices as --flag=a|b, or in quotes in their description.
    *) awk -v flag="$3=" '!/^        / { inside = index($0, " " flag) } inside' <<<"$2" |
        grep -oE "'[a-z]+'|=[a-z]+(\|[a-z]+)+" | tr "'=|" ' ' ;;
    esac
}

_tripod() {
    # shellcheck disable=SC2034 # _init_completion sets them all
    local cur prev words cword split program commands command=() help choices=
    _init_completion -s -n = || return
    program=${words[0]/#\~/$HOME}
    commands=$("$program" --help 2>/dev/null | sed -n '/^Commands/,/^$/s/^  \([a-z]*\) .*/\1/p')
    if ((cword > 1)) && grep -qxF -e "${words[1]}" <<<"$commands"; then
        command=("${words[1]}")
    fi
    help=$("$program" "${command[@]}" --help 2>/dev/null)

    if [[ $prev == --* && $help =~ \ "$prev"=([^ ]+) ]]; then
        case ${BASH_REMATCH[1]} in
        DIR) _filedir -d ;;
        FILE | *.png) _filedir ;;
        *) [[ $cur == *=* ]] || choices=$(_tripod_values "$program" "$help" "$prev") ;;
        esac
    elif [[ $cur == -* ]]; then
        choices=$(sed -nE 's/^  (-., |    )(--[a-z-]+=?).*/\2/p' <<<"$help")
    else
        _filedir
        ((cword > 1)) || choices=$commands
    fi
    mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -W "$choices" -- "$cur")
    [[ ${COMPREPLY[0]-} != *= ]] || compopt -o nospace
} && complete -F _tripod tripod
