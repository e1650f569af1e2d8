package download

// showProgress puts the download that last received data on the status line.
func (c *Cache) showProgress(what string, bytes int64) {
	const width = 50
	if name := []rune(what); len(name) > width {
		what = "..." + string(name[len(name)-width+3:])
	}
	c.progress.Show("Downloading %q %.1f MiB", what, float64(bytes)/(1<<20))
}
