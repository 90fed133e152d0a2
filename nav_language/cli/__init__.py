"""The `nav-language` command."""
