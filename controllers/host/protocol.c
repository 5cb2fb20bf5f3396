#include "protocol.h"

#include <errno.h>
#include <sys/socket.h>

bool message_send(int socket, Message *message, MessageKind kind, uint32_t value, size_t payload_size) {
    message->kind = kind;
    message->value = value;
    return send(socket, message, offsetof(Message, bytes) + payload_size, MSG_NOSIGNAL) >= 0;
}

ReceiveStatus message_receive(int socket, Message *message) {
    ssize_t size = recv(socket, message, sizeof *message, 0);
    if (size < 0 && (errno == EAGAIN || errno == EINTR))
        return RECEIVE_TIMED_OUT;
    return size >= (ssize_t)offsetof(Message, bytes) ? RECEIVE_OK : RECEIVE_CLOSED;
}
