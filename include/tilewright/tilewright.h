/* Tilewright's whole API. */
#ifndef TILEWRIGHT_TILEWRIGHT_H
#define TILEWRIGHT_TILEWRIGHT_H

#include "tilewright/capture.h"
#include "tilewright/compute.h"
#include "tilewright/gpu.h"
#include "tilewright/math.h"
#include "tilewright/model.h"
#include "tilewright/model_data.h"
#include "tilewright/pass.h"
#include "tilewright/spirv.h"
#include "tilewright/transfer.h"

#endif
