"""Every store on the machine."""
