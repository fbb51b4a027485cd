#include "serve/job.h"

#include "base/cancel.h"
#include "os/os.h"
#include "serve/connection.h"
#include "serve/server.h"

static Message *greeting_new(void) {
  Message *greeting = message_new();
  Arena *arena = &greeting->arena;
  value_put(arena, &greeting->head, "moonlit", value_string(MOONLIT_VERSION));
  value_put(arena, &greeting->head, "protocol", value_number(SERVE_PROTOCOL));
  value_put(arena, &greeting->head, "image_fields", image_field_names(arena));
  return greeting;
}

bool job_serve(const Options *options, Error *error) {
  // Requests come with arrays of the same sizes again and again, and the driver copies them.
  os_keep_freed_memory(OS_KEEP_FOR_ALL_THREADS);
  g_autoptr(Server) server = server_open(options, error);
  g_autoptr(Message) greeting = greeting_new();
  Connection *connection = server ? connection_open(greeting, error) : NULL;
  if (!connection) return false;
  cancel_heed(connection_cancel_flag(connection));
  for (Message *request = NULL; (request = connection_receive(connection)); message_free(request)) {
    g_autoptr(Message) answer = server_answer(server, request);
    connection_answer(connection, answer);
  }
  cancel_heed(NULL);
  connection_close(connection);
  return true;
}
