/* Where the program's resources are. */
#pragma once

#define FSC_RESOURCE_ROOT "/org/fractoscope/Fractoscope"
#define FSC_TEMPLATE(name) FSC_RESOURCE_ROOT "/ui/" name ".ui"
