package engine

// GPUs lists the target ids that the Entries were built for, sorted.
func (d *Document) GPUs() []string {
	return gpusOf(d.Entries, func(entry Entry) string { return entry.CPU })
}
