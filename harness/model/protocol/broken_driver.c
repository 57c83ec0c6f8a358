#include "broken_driver.h"

void broken_drivers_free(broken_driver_list *drivers)
{
    FOR_EACH (struct broken_driver, driver, *drivers) {
        free(driver->library);
        free(driver->subject);
        free(driver->how);
    }
    array_free(*drivers);
}
