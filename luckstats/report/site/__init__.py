"""A league site's pages and tables.

A long list is joined from lines that were each rendered once, when their match or coach changed.
"""
