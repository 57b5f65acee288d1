"""A process for one student's code: fresh, limited, confined, and told nothing but their own cells."""
