# cmake -DINPUT=file -DNAME=array -DOUTPUT=file.c -P embed.cmake
# Bytes and not a string literal, whose length MSVC limits.
file(READ ${INPUT} bytes HEX)
string(REGEX REPLACE "(................................)" "\\1\n" bytes "${bytes}")
string(REGEX REPLACE "([0-9a-f][0-9a-f])" "0x\\1," bytes "${bytes}")
file(WRITE ${OUTPUT} "#include \"html_page.h\"\n\nconst unsigned char ${NAME}[] = {\n${bytes}0 };\n")
