cmake_minimum_required(VERSION 3.18)
project(acme LANGUAGES C)

find_package(clconform REQUIRED)
clconform_add_executable(acme-conform SUITE acme SOURCES recording.c)
