"""Every editing rule, without Qt. All of it runs on one thread, and hands slow work to jobs."""
