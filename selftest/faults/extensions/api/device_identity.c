/* Faults of cl_khr_device_uuid and cl_khr_pci_bus_info. */
#define _POSIX_C_SOURCE 200809L
#include <unistd.h>

#include "fault.h"

LEGAL(device_has_an_identity, .on = "has_uuids", .tests = "device_identity")
{
    add_extension(DEVICES, "cl_khr_pci_bus_info", VERSION(1, 0, 0));
    SET_ARRAY(DEVICES, CL_DEVICE_PCI_BUS_INFO_KHR, cl_uint, 0x10000, 255, 31, 7);
}

FAULT(identity_of_the_process, .on = "device_has_an_identity", .tests = "device_identity",
      .expect = "device_uuid_across_processes/CL_DEVICE_UUID uuid_identifies/CL_DRIVER_UUID:processes "
                "pci_address_identifies/*:processes pci_address_identifies/*:range")
{
    const cl_uint words[] = { (cl_uint)getpid(), 1, 32, 0 };
    set_bytes(DEVICES, CL_DEVICE_UUID_KHR, words, sizeof words);
    set_bytes(DEVICES, CL_DRIVER_UUID_KHR, words, sizeof words);
    set_bytes(DEVICES, CL_DEVICE_PCI_BUS_INFO_KHR, words, sizeof words);
}

FAULT(uuids_are_zeros, .on = "has_uuids", .tests = "device_identity", .expect = "uuid_identifies/*:zeros")
{
    SET_ARRAY(DEVICES, CL_DEVICE_UUID_KHR, cl_uint, 0, 0, 0, 0);
    SET_ARRAY(DEVICES, CL_DRIVER_UUID_KHR, cl_uint, 0, 0, 0, 0);
}

FAULT(devices_share_a_uuid, .on = "has_uuids", .tests = "device_identity", .environment = TWO_DEVICES,
      .expect = "uuid_identifies/CL_DEVICE_UUID:shared")
{
    SET_ARRAY(DEVICES, CL_DEVICE_UUID_KHR, cl_uint, 1, 2, 3, 4);
}
