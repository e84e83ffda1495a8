"""Networks, their files and the devices that they run on."""
