# Beside the program, so that they find its data folder too.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

add_executable(frames bench/frames.c)
target_link_libraries(frames PRIVATE moonlit_jobs)
