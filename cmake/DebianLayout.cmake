# CPack runs this before it packs. Under /usr, Debian's zsh looks in a folder of its own.
if(CPACK_GENERATOR STREQUAL "DEB")
    set(zsh ${CPACK_TEMPORARY_DIRECTORY}${CPACK_PACKAGING_INSTALL_PREFIX}/share/zsh)
    file(RENAME ${zsh}/site-functions ${zsh}/vendor-completions)
endif()
