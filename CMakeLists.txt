cmake_minimum_required(VERSION 3.25)
project(moonlit VERSION 0.1.0 DESCRIPTION "A Lua-scriptable lighting sandbox" LANGUAGES C CXX)

option(MOONLIT_TESTS "Build the tests; needs cmocka" OFF)
option(MOONLIT_SANITIZE "Build with AddressSanitizer and UBSan" OFF)
option(MOONLIT_FUZZ "Build the libFuzzer targets; needs clang" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 17)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(cmake/Warnings.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Layer.cmake)

# Each layer sees only the layers and libraries that are named here.
add_layer(base USES PkgConfig::glib m)
add_layer(image USES base ALONE PkgConfig::stb PkgConfig::deflate PkgConfig::codecs OpenEXR::OpenEXR)
add_layer(scene USES image)
add_layer(import USES scene ALONE PkgConfig::assimp PkgConfig::draco meshoptimizer::meshoptimizer)
add_layer(gpu USES scene ALONE glad PkgConfig::egl)
add_layer(render USES gpu ALONE glad cglm::cglm)
add_layer(script USES import render ALONE PkgConfig::lua PkgConfig::minpack)
add_layer(reference USES script)
add_layer(session USES script)
add_layer(check USES session)
add_layer(sweep USES session)
add_layer(jobs USES check reference)
add_layer(viewer USES jobs ALONE imgui glfw)
add_layer(cli USES viewer sweep)

target_compile_definitions(moonlit_base PUBLIC _GNU_SOURCE MOONLIT_VERSION="${PROJECT_VERSION}")
target_compile_definitions(moonlit_image PRIVATE MOONLIT_FONT_FILE="${MOONLIT_FONT_FILE}")

add_executable(moonlit src/cli/main.c)
target_link_libraries(moonlit PRIVATE moonlit_cli)
# The built program reads shaders, presets and scripts from the source tree, so that saving one takes effect at once.
file(CREATE_LINK ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR}/moonlit-data SYMBOLIC)

include(cmake/Install.cmake)
if(MOONLIT_TESTS OR MOONLIT_FUZZ)
  enable_testing()
  add_subdirectory(tests)
endif()
