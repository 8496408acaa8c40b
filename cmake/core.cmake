# The library below app/: host code compiled once, and every *.kernel.c compiled once for each back end.
find_package(OpenMP REQUIRED COMPONENTS C)

if(SPH_CHECKED)
  add_compile_definitions(SPH_CHECKED)
endif()

# These keep NaN and infinity, and reorder no sum. They let a square root be one instruction, and 0 + x be x.
set(math_options -fno-math-errno -fno-trapping-math -fno-signed-zeros)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64|ppc" AND NOT SPH_CPU MATCHES "^armv")
  set(cpu_option -mcpu=${SPH_CPU})
else()
  set(cpu_option -march=${SPH_CPU})
endif()

include(cmake/cuda.cmake)
include(cmake/hip.cmake)

# A source in a folder named cpu, device, emulated or gpu is only for those back ends.
set(foreign_to_serial "/(device)/")
set(foreign_to_openmp "/(device)/")
set(foreign_to_emulated "/(cpu|gpu)/")
set(foreign_to_gpu "/(cpu|emulated)/")

function(select_sources result kind)
  foreach(source IN LISTS ARGN)
    file(RELATIVE_PATH relative ${PROJECT_SOURCE_DIR} ${source})
    if(NOT relative MATCHES "${foreign_to_${kind}}")
      list(APPEND selected ${source})
    endif()
  endforeach()
  set(${result} ${selected} PARENT_SCOPE)
endfunction()

# A GPU's compiler reads a kernel source as C++, through a generated file that keeps its symbols those of C.
function(wrap_for_gpu result)
  foreach(source IN LISTS ARGN)
    if(source MATCHES "\\.c$")
      file(RELATIVE_PATH relative ${PROJECT_SOURCE_DIR} ${source})
      set(source ${PROJECT_BINARY_DIR}/generated/${relative}u)
      file(CONFIGURE OUTPUT ${source} CONTENT
           "#include \"kernels/device/gpu/names.h\"\nextern \"C\" {\n#include \"${relative}\"\n}\n")
    endif()
    list(APPEND wrapped ${source})
  endforeach()
  set(${result} ${wrapped} PARENT_SCOPE)
endfunction()

# Adds the kernel sources given after `library` to it, compiled for each back end.
function(sph_add_kernels library)
  foreach(backend serial openmp emulated)
    select_sources(sources ${backend} ${ARGN})
    add_library(${library}_${backend} OBJECT ${sources})
    target_compile_definitions(${library}_${backend} PRIVATE SPH_BACKEND=${backend})
    # gcc cannot tell that a record's members are read under the same form that wrote them.
    target_compile_options(${library}_${backend} PRIVATE ${math_options} $<$<C_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
    # Masks are combined with & and |, and with one lane they are bools.
    target_compile_options(${library}_${backend} PRIVATE $<$<C_COMPILER_ID:Clang>:-Wno-bitwise-instead-of-logical>)
    target_sources(${library} PRIVATE $<TARGET_OBJECTS:${library}_${backend}>)
    if(NOT SPH_SANITIZE)
      target_compile_options(${library}_${backend} PRIVATE -O2)
    endif()
  endforeach()
  target_compile_definitions(${library}_openmp PRIVATE SPH_VECTOR_LANES)
  target_compile_options(${library}_openmp PRIVATE ${cpu_option} -ffp-contract=fast -Wno-psabi)
  set_target_properties(${library}_openmp PROPERTIES SPH_TUNED ON)
  target_link_libraries(${library}_openmp PRIVATE OpenMP::OpenMP_C)
  target_compile_definitions(${library}_emulated PRIVATE SPH_DEVICE SPH_EMULATED)

  select_sources(sources gpu ${ARGN})
  wrap_for_gpu(sources ${sources})
  foreach(backend IN LISTS gpu_backends)
    cmake_language(CALL sph_add_${backend}_objects ${library} ${sources})
  endforeach()
endfunction()

# One header that includes and lists every equation of state: the gases, then the rest, each by name.
file(GLOB eos_files CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} physics/eos/*.h)
foreach(eos_file IN LISTS eos_files)
  cmake_path(GET eos_file STEM eos)
  string(APPEND eos_includes "#include \"${eos_file}\"\n")
  file(STRINGS ${PROJECT_SOURCE_DIR}/${eos_file} condensed REGEX "^#define ${eos}_condensed true")
  if(condensed)
    string(APPEND condensed_rows " ROW(${eos})")
  else()
    string(APPEND gas_rows " ROW(${eos})")
  endif()
endforeach()
file(CONFIGURE OUTPUT generated/every_eos.h CONTENT
     "${eos_includes}#define EQUATIONS_OF_STATE(ROW)${gas_rows}${condensed_rows}\n")

file(GLOB_RECURSE host_sources CONFIGURE_DEPENDS memory/*.c kernels/*.c neighbor/*.c physics/*.c)
set(kernel_sources ${host_sources})
list(FILTER host_sources EXCLUDE REGEX "\\.kernel\\.c$")
list(FILTER kernel_sources INCLUDE REGEX "\\.kernel\\.c$")

# The pair passes wait on long chains of arithmetic, which gcc interleaves only if asked.
set(pass_sources ${kernel_sources})
list(FILTER pass_sources INCLUDE REGEX "/physics/(passes|schemes)/")
set_source_files_properties(${pass_sources} PROPERTIES COMPILE_OPTIONS
  "$<$<AND:$<C_COMPILER_ID:GNU>,$<BOOL:$<TARGET_PROPERTY:SPH_TUNED>>>:-fschedule-insns;-fsched-pressure>")

add_library(sph_core STATIC ${host_sources})
target_link_libraries(sph_core PUBLIC OpenMP::OpenMP_C sph_mpi m)
file(GLOB gpu_sources CONFIGURE_DEPENDS kernels/device/gpu/*.cu)
sph_add_kernels(sph_core ${kernel_sources} ${gpu_sources})

# For docs/performance.md, and built only when named.
add_executable(ceilings EXCLUDE_FROM_ALL scripts/benchmark/ceilings.c)
target_compile_definitions(ceilings PRIVATE SPH_VECTOR_LANES)
target_compile_options(ceilings PRIVATE ${cpu_option} -ffp-contract=fast -Wno-psabi)
target_link_libraries(ceilings PRIVATE OpenMP::OpenMP_C m)
