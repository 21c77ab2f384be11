/* Which isl answers the questions. */
#ifndef PLM_POLY_VERSION_H
#define PLM_POLY_VERSION_H

const char *solver_version(void);

#endif
