# Every unit/test_*.c and every test_*.py is one CTest test, named by its path and labelled by its folder.

function(add_sph_test source)
  string(REGEX REPLACE "test_([^/]*)\\.[a-z]+$" "\\1" name ${source})
  cmake_path(GET source PARENT_PATH folder)
  add_test(NAME ${name} COMMAND ${ARGN})
  # Tests run side by side, so idle threads must not spin. conftest.py exits with 77 when no test ran.
  set_tests_properties(
    ${name} PROPERTIES LABELS "${folder}" TIMEOUT 600 SKIP_RETURN_CODE 77 ENVIRONMENT
                       "OMP_WAIT_POLICY=passive;SPH_PROGRAM=$<TARGET_FILE:sph>;SPH_SANITIZE=${SPH_SANITIZE}")
endfunction()

# Without libFuzzer the target is still compiled, so that it stays in step with the reader.
if(SPH_FUZZ)
  target_compile_options(sph_app PRIVATE -fsanitize=fuzzer-no-link)
  target_link_options(sph_app INTERFACE -fsanitize=fuzzer-no-link)
  add_executable(fuzz_deck fuzz/fuzz_deck.c)
  target_link_options(fuzz_deck PRIVATE -fsanitize=fuzzer)
else()
  add_library(fuzz_deck OBJECT fuzz/fuzz_deck.c)
endif()
target_link_libraries(fuzz_deck PRIVATE sph_app)

# Their tests compile them, without sanitizers. This gives clang-tidy a command for each.
add_library(file_system OBJECT EXCLUDE_FROM_ALL restart/file_system.c)
if(SPH_MPI AND MPI_C_FOUND)
  add_library(mpi_mocks OBJECT EXCLUDE_FROM_ALL ranks/cuda_aware.c ranks/network.c)
  target_link_libraries(mpi_mocks PRIVATE sph_mpi)
endif()

if(TARGET sph_test_libraries)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  include(${CMAKE_CURRENT_SOURCE_DIR}/kernels.cmake OPTIONAL)
  file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} unit/test_*.c)
  foreach(source IN LISTS sources)
    cmake_path(GET source STEM program)
    add_executable(${program} ${source})
    target_link_libraries(${program} PRIVATE $<TARGET_NAME_IF_EXISTS:sph_test_kernels> sph_app sph_test_libraries)
    add_sph_test(${source} ${program})
  endforeach()
else()
  message(STATUS "The unit tests are left out: they need cmocka (Debian: libcmocka-dev)")
endif()

if(NOT SPH_PYTHON)
  cmake_path(CONVERT "$ENV{PATH}" TO_CMAKE_PATH_LIST folders)
  foreach(folder IN LISTS folders)
    execute_process(COMMAND ${folder}/python3 -c "import pytest, h5py, numpy, scipy" RESULT_VARIABLE failed
                    OUTPUT_QUIET ERROR_QUIET)
    if(failed EQUAL 0)
      set(SPH_PYTHON ${folder}/python3 CACHE FILEPATH "The Python that runs the tests" FORCE)
      break()
    endif()
  endforeach()
endif()

if(SPH_PYTHON)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} test_*.py)
  foreach(source IN LISTS sources)
    add_sph_test(${source} ${SPH_PYTHON} -m pytest ${CMAKE_CURRENT_SOURCE_DIR}/${source})
  endforeach()
  # Its ranks outnumber the cores, and each waits for a turn that a busy neighbour would make long.
  set_tests_properties(ranks/rank_count PROPERTIES RUN_SERIAL ON)
else()
  message(STATUS "The tests that run the program are left out: they need a Python with pytest, h5py, numpy and scipy "
                 "(Debian: python3-pytest python3-h5py python3-scipy)")
endif()
