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

# From the bottom up. Only gpu, raster and the viewer see OpenGL; only script sees Lua.
add_layer(base EXPOSES PkgConfig::glib m)
add_layer(image EXPOSES layer::base USES PkgConfig::stb PkgConfig::deflate PkgConfig::codecs OpenEXR::OpenEXR)
add_layer(scene EXPOSES layer::image)
add_layer(import EXPOSES layer::scene USES PkgConfig::assimp PkgConfig::draco meshoptimizer::meshoptimizer)
add_layer(stage EXPOSES layer::scene)
add_layer(formulas EXPOSES layer::stage)
add_layer(gpu EXPOSES layer::stage USES glad PkgConfig::egl)
add_layer(render EXPOSES layer::gpu USES layer::formulas glad cglm::cglm)
add_layer(script EXPOSES layer::render USES layer::import PkgConfig::lua PkgConfig::minpack)
add_layer(reference EXPOSES layer::scene USES layer::script layer::import)
add_layer(session EXPOSES layer::script USES layer::import)
add_layer(check EXPOSES layer::session)
add_layer(sweep EXPOSES layer::session)
add_layer(jobs EXPOSES layer::session USES layer::check layer::reference layer::import)
add_layer(viewer EXPOSES layer::session USES layer::jobs layer::check layer::import layer::reference imgui glfw)
add_layer(cli EXPOSES layer::session USES layer::viewer layer::sweep layer::jobs layer::reference layer::import)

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
