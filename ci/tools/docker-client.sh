# The tests start the docker command thousands of times. This build starts in a third of the time that Debian's takes,
# which fills a table of character widths first.
conda_forge docker-cli=28
