/* Links into the specifications. */
#ifndef CLCONFORM_LINKS_H
#define CLCONFORM_LINKS_H

/* Turns "api#anchor", "c#anchor" (OpenCL C) or "env#anchor" (the SPIR-V environment) into an address, and so
   "extension#<path under the registry's extensions folder>". The caller frees it. */
char *spec_url(const char *reference);

/* The passage for one finding of a rule that cites `reference`. Where that is a chapter, a table or one of a family of
   functions, it is the function, query or extension that the subject begins with. The caller frees it. */
char *spec_reference_for(const char *reference, const char *subject);

#endif
