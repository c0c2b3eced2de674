"""Each module measures one thing: `./run bench NAME`."""
