def tag(name, *children, **fields):
    """An XML element: `fields` become child elements, and None leaves one out."""
    named = (
        f"<{k}>{int(v) if isinstance(v, bool) else v}</{k}>"
        for k, v in fields.items()
        if v is not None
    )
    return f"<{name}>{''.join(named)}{''.join(children)}</{name}>"
