"""The parts of the annual report summariser. `summarizers.reports` is the way in."""
