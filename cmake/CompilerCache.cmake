# Paths are hashed relative to the checkout, so that every checkout hits the same cache entries.
find_program(STAIRWELL_CCACHE ccache)
if(STAIRWELL_CCACHE)
  set(CMAKE_CXX_COMPILER_LAUNCHER
      env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} CCACHE_DEPEND=1 CCACHE_INODECACHE=1
      CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime
      ${STAIRWELL_CCACHE})
  # Each checkout has its own copy of conda-forge's compiler.
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    list(INSERT CMAKE_CXX_COMPILER_LAUNCHER 1 CCACHE_COMPILERCHECK=content)
  endif()
endif()
