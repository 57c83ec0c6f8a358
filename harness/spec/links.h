/* Links into the specifications. */
#ifndef CLCONFORM_LINKS_H
#define CLCONFORM_LINKS_H

/* Turns "api#anchor", "c#anchor" (OpenCL C) or "env#anchor" (the SPIR-V environment) into an address, and so
   "extension#<path under the registry's extensions folder>". The caller frees it. */
char *spec_url(const char *reference);

#endif
