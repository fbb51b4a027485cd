#include "viewer/engine/mailbox.h"

enum { MOST_REPLIES = 2000 };

struct Mailbox {
  GAsyncQueue *orders, *replies;
  void (*wake)(void);
  GMutex lock;  // for the members below
  GCond changed;
  Phase phase;
  Snapshot *snapshot;
  char *unsaved;
  gint64 busy_since;  // 0 while the engine waits
  unsigned orders_posted;
};

#define LOCKED(mailbox) G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&(mailbox)->lock)

void order_free(void *order) {
  g_free((char *)((Order *)order)->name);
  g_free((char *)((Order *)order)->text);
  g_free(order);
}

void reply_free(void *item) {
  Reply *reply = item;
  g_free((char *)reply->text);
  resource_unref(reply->image);
  resource_unref(reply->twin);
  g_free(reply);
}

Mailbox *mailbox_new(void (*wake)(void)) {
  Mailbox *mailbox = g_new0(Mailbox, 1);
  mailbox->orders = g_async_queue_new_full(order_free);
  mailbox->replies = g_async_queue_new_full(reply_free);
  mailbox->wake = wake;
  g_mutex_init(&mailbox->lock);
  g_cond_init(&mailbox->changed);
  return mailbox;
}

void mailbox_free(Mailbox *mailbox) {
  g_async_queue_unref(mailbox->orders);
  g_async_queue_unref(mailbox->replies);
  g_mutex_clear(&mailbox->lock);
  g_cond_clear(&mailbox->changed);
  resource_unref(mailbox->snapshot);
  g_free(mailbox->unsaved);
  g_free(mailbox);
}

void mailbox_enter(Mailbox *mailbox, Phase phase) {
  LOCKED(mailbox);
  mailbox->phase = MAX(mailbox->phase, phase);
  g_cond_broadcast(&mailbox->changed);
}

bool mailbox_await(Mailbox *mailbox, Phase phase, gint64 microseconds) {
  gint64 deadline = g_get_monotonic_time() + microseconds;
  LOCKED(mailbox);
  while (microseconds && mailbox->phase < phase && g_cond_wait_until(&mailbox->changed, &mailbox->lock, deadline))
    continue;
  return mailbox->phase >= phase;
}

unsigned mailbox_post_order(Mailbox *mailbox, Order order) {
  order.name = g_strdup(order.name);
  order.text = g_strdup(order.text);
  LOCKED(mailbox);
  g_async_queue_push(mailbox->orders, g_memdup2(&order, sizeof order));
  return ++mailbox->orders_posted;
}

static void set_busy_since(Mailbox *mailbox, gint64 time) {
  LOCKED(mailbox);
  mailbox->busy_since = time;
}

Order *mailbox_take_order(Mailbox *mailbox, gint64 microseconds) {
  set_busy_since(mailbox, 0);
  Order *order = g_async_queue_timeout_pop(mailbox->orders, (guint64)microseconds);
  set_busy_since(mailbox, g_get_monotonic_time());
  return order;
}

double mailbox_busy_seconds(Mailbox *mailbox) {
  LOCKED(mailbox);
  return mailbox->busy_since ? (double)(g_get_monotonic_time() - mailbox->busy_since) / G_USEC_PER_SEC : 0;
}

// A script that prints in an endless loop must not fill the memory.
void mailbox_reply(Mailbox *mailbox, Reply reply) {
  if (reply.kind == REPLY_CONSOLE && g_async_queue_length(mailbox->replies) >= MOST_REPLIES) return;
  reply.text = g_utf8_make_valid(reply.text ? reply.text : "", -1);
  resource_ref(reply.image);
  resource_ref(reply.twin);
  g_async_queue_push(mailbox->replies, g_memdup2(&reply, sizeof reply));
  if (g_async_queue_length(mailbox->replies) == 1) mailbox->wake();
}

void mailbox_notice(Mailbox *mailbox, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *text = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  mailbox_reply(mailbox, (Reply){.kind = REPLY_NOTICE, .text = text});
}

void mailbox_notice_error(Mailbox *mailbox, const Error *error) {
  g_autofree char *text = error_describe(error);
  mailbox_notice(mailbox, "%s", text);
}

Reply *mailbox_take_reply(Mailbox *mailbox) { return g_async_queue_try_pop(mailbox->replies); }

void mailbox_publish(Mailbox *mailbox, Snapshot *snapshot) {
  g_mutex_lock(&mailbox->lock);
  Snapshot *old = mailbox->snapshot;
  mailbox->snapshot = snapshot;
  g_mutex_unlock(&mailbox->lock);
  resource_unref(old);
  mailbox->wake();
}

Snapshot *mailbox_snapshot(Mailbox *mailbox) {
  LOCKED(mailbox);
  return resource_ref(mailbox->snapshot);
}

void mailbox_keep_unsaved(Mailbox *mailbox, char *text) {
  LOCKED(mailbox);
  g_free(mailbox->unsaved);
  mailbox->unsaved = text;
}

void mailbox_print_unsaved(Mailbox *mailbox) {
  LOCKED(mailbox);
  if (mailbox->unsaved) fprintf(stderr, "The edits that were not saved:\n%s\n", mailbox->unsaved);
}
