# What the toolchain files share. Each sets `triplet` first.
set(CMAKE_C_COMPILER ${triplet}-gcc)

# Libraries and headers come from the compiler's folder and from CMAKE_FIND_ROOT_PATH, never from the host.
list(APPEND CMAKE_FIND_ROOT_PATH /usr/${triplet})
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)
