// Short messages that expire.
#pragma once

#include "overlay/ui.h"

constexpr unsigned MAX_NOTIFICATIONS = 3;

typedef struct Notification {
    char text[sizeof(Error){}.message];
    bool is_error;
    double expiry_time; // 0 until the first layout that includes it
} Notification;

// Zero-initialise it.
typedef struct NotificationList {
    Notification items[MAX_NOTIFICATIONS]; // the oldest first
    unsigned count;
} NotificationList;

// `text` may contain any bytes. Errors accumulate. Any other message, such as that of a successful reload,
// replaces the errors that have been displayed.
void notifications_add(NotificationList *list, bool is_error, const char *text);

// Starts the timers of new notifications, and removes those that have expired at `time`.
void notifications_update(NotificationList *list, double time);

// INFINITY if the list is empty.
double notifications_get_next_expiry_time(const NotificationList *list);

// At the top centre of `bounds`, or from `preferred_min_x` if that avoids an overlap and leaves enough width.
void notifications_draw(Ui *ui, Rect bounds, float preferred_min_x, const NotificationList *list,
                        bool errors_only);
