file(GLOB_RECURSE app_sources CONFIGURE_DEPENDS *.c)
list(REMOVE_ITEM app_sources ${CMAKE_CURRENT_SOURCE_DIR}/main.c)

add_library(sph_app STATIC ${app_sources})
target_link_libraries(sph_app PUBLIC sph_core sph_app_libraries m)
target_compile_definitions(sph_app PUBLIC SPH_VERSION="${PROJECT_VERSION}"
                                          SPH_COMPILER="${CMAKE_C_COMPILER_ID} ${CMAKE_C_COMPILER_VERSION}")
include(${PROJECT_SOURCE_DIR}/cmake/commit.cmake)
add_commit(sph_app)

add_executable(sph main.c)
target_link_libraries(sph PRIVATE sph_app)
target_compile_definitions(sph PRIVATE SPH_CONFIGURATION="$<CONFIG>")

if(PROJECT_BINARY_DIR STREQUAL "${PROJECT_SOURCE_DIR}/build")
  add_custom_command(TARGET sph POST_BUILD VERBATIM
                     COMMAND ${CMAKE_COMMAND} -E create_symlink build/sph ${PROJECT_SOURCE_DIR}/sph)
endif()
