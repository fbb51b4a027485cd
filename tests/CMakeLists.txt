# Beside the program, so that they find its data folder too.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# The variants for Mesa's drivers, and the command-line suites, need Linux. Under Wine, the suites run on Linux's
# Python, and `program` is a script of ./dev's that starts the zip's moonlit.exe.
set(program $<TARGET_FILE:moonlit>)
if(CMAKE_CROSSCOMPILING)
  set(program ${PROJECT_BINARY_DIR}/moonlit)
endif()

foreach(benchmark frames orbit)
  add_executable(${benchmark} bench/${benchmark}.c)
  target_link_libraries(${benchmark} PRIVATE moonlit_all)
endforeach()

# This is linked only for ThreadSanitizer, but always compiled, so that it is linted.
add_library(annotated_glib OBJECT annotate_glib.c)
target_link_libraries(annotated_glib PRIVATE PkgConfig::glib)
if(MOONLIT_SANITIZE_THREADS)
  target_sources(moonlit_cli INTERFACE $<TARGET_OBJECTS:annotated_glib>)
  foreach(function mutex_lock mutex_unlock cond_wait cond_wait_until once_impl once_init_leave atomic_rc_box_release)
    target_link_options(moonlit_cli INTERFACE -Wl,--wrap=g_${function})
  endforeach()
endif()

if(MOONLIT_SANITIZE OR MOONLIT_SANITIZE_THREADS)
  target_sources(moonlit_cli INTERFACE keep_driver_loaded.c)
  # Optimising takes longer than it saves, but for the components that loop over pixels and rays.
  foreach(component image formulas rays trace)
    target_compile_options(moonlit_${component} PRIVATE -O1)
  endforeach()
endif()

# Every test runs in a debug context, so any complaint of the driver fails it.
# Tracking dynamic TLS makes LeakSanitizer itself crash now and then under glibc 2.36.
# Left to itself, AddressSanitizer spends most of its time on having the kernel map fresh pages.
set(reuse_memory quarantine_size_mb=16:allocator_release_to_os_interval_ms=-1)
function(add_moonlit_test name)
  cmake_parse_arguments(test "" "GL;DRIVER" "COMMAND;LABEL" ${ARGN})
  if((NOT LINUX AND name MATCHES "^specs/.*/") OR (NOT CMAKE_HOST_LINUX AND name MATCHES "^cli/"))
    return()
  endif()
  list(TRANSFORM test_COMMAND REPLACE "^moonlit$" ${program})
  add_test(NAME ${name} COMMAND ${test_COMMAND})
  set(environment MOONLIT=${program} MOONLIT_GL=debug,${test_GL} PYTHONDONTWRITEBYTECODE=1
                  LSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/driver_leaks.txt:print_suppressions=0
                  ASAN_OPTIONS=exitcode=99:allocator_may_return_null=1:intercept_tls_get_addr=0:${reuse_memory}
                  UBSAN_OPTIONS=exitcode=99
                  TSAN_OPTIONS=exitcode=99:suppressions=${CMAKE_CURRENT_SOURCE_DIR}/driver_races.txt)
  if(test_DRIVER)
    list(APPEND environment GALLIUM_DRIVER=${test_DRIVER})
  endif()
  if(MOONLIT_SANITIZE_THREADS)
    list(APPEND environment G_SLICE=always-malloc)
  endif()
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}" LABELS "${test_LABEL}" TIMEOUT 1200 SKIP_RETURN_CODE 77)
endfunction()

file(GLOB fuzzers CONFIGURE_DEPENDS fuzz/*.c)
if(MOONLIT_SANITIZE AND CMAKE_C_COMPILER_ID STREQUAL "Clang")
  # Counting coverage slows the other tests, so only the components that parse have it.
  foreach(component base evaluator image scene import cli sweep serve)
    target_compile_options(moonlit_${component} PRIVATE -fsanitize=fuzzer-no-link)
  endforeach()
  foreach(fuzzer ${fuzzers})
    get_filename_component(name ${fuzzer} NAME_WE)
    add_executable(fuzz_${name} ${fuzzer})
    target_link_libraries(fuzz_${name} PRIVATE moonlit_all -fsanitize=fuzzer)
    file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/corpus/${name})
    add_moonlit_test(fuzz/${name} LABEL sanitize
                     COMMAND fuzz_${name} -seed=1 -runs=10000 -max_total_time=10 -max_len=2048 -verbosity=0 -print_funcs=0
                             ${PROJECT_BINARY_DIR}/corpus/${name} ${CMAKE_CURRENT_SOURCE_DIR}/fuzz/seeds/${name})
  endforeach()
elseif(LINUX)
  # Built without libFuzzer too, so that they are linted and stay compiling.
  add_library(fuzzers OBJECT ${fuzzers})
  target_link_libraries(fuzzers PRIVATE moonlit_all)
endif()

pkg_check_modules(cmocka REQUIRED IMPORTED_TARGET cmocka)
file(GLOB units CONFIGURE_DEPENDS unit/test_*.c)
foreach(unit ${units})
  get_filename_component(name ${unit} NAME_WE)
  add_executable(${name} ${unit})
  target_link_libraries(${name} PRIVATE moonlit_all glad PkgConfig::cmocka)
  set(label sanitize)
  if(name MATCHES "threads|handles")
    list(APPEND label threads)
  endif()
  add_moonlit_test(unit/${name} LABEL ${label} COMMAND ${name})
endforeach()

file(GLOB specs CONFIGURE_DEPENDS specs/*_spec.lua)
foreach(spec ${specs})
  get_filename_component(name ${spec} NAME_WE)
  add_moonlit_test(specs/${name} LABEL sanitize COMMAND moonlit run ${spec} -o out/${name})
  # Other limits mean compiling every shader again, so only those that come near a limit run twice.
  if(name MATCHES "fast_paths|display|surfaces|edge_cases|glass")
    add_moonlit_test(specs/${name}/minimum GL minimum COMMAND moonlit run ${spec} -o out/${name}-minimum)
  endif()
  # Mesa's other software driver shares no rasteriser or shader back end with llvmpipe. It interprets its shaders, which
  # is too slow for two of them. It also stands in for a GPU, but cannot multisample, so llvmpipe does that too.
  if(NOT name MATCHES "fast_paths|shadows")
    add_moonlit_test(specs/${name}/softpipe DRIVER softpipe GL hardware COMMAND moonlit run ${spec} -o out/${name}-softpipe)
  endif()
  if(name MATCHES "display")
    add_moonlit_test(specs/${name}/hardware GL hardware LABEL sanitize COMMAND moonlit run ${spec} -o out/${name}-hardware)
  endif()
endforeach()

# Those that measure memory or build packages, or mostly wait for other programs, mean nothing under the sanitizers.
file(GLOB suites CONFIGURE_DEPENDS cli/test_*.py)
if(CMAKE_CROSSCOMPILING)
  list(FILTER suites EXCLUDE REGEX "/test_(install|docs|page|window|python_processes)\\.py$")
endif()
foreach(suite ${suites})
  get_filename_component(name ${suite} NAME_WE)
  set(label sanitize)
  if(name MATCHES "limits|install|docs|lessons|shaders|page|lost_work|python_processes")
    set(label "")
  endif()
  add_moonlit_test(cli/${name} LABEL "${label}" COMMAND ${SYSTEM_PYTHON} -m pytest -q -rs --tb=short -p no:cacheprovider ${suite})
endforeach()

# ThreadSanitizer holds back the signal that ends an endless script, so the tests of those are left out.
if(MOONLIT_SANITIZE_THREADS)
  add_moonlit_test(cli/test_window/threads LABEL threads
                   COMMAND ${SYSTEM_PYTHON} -m pytest -q --tb=short -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR}/cli/test_window.py
                           -k "slider or gpu or panel or saved_renders or broken")
endif()
