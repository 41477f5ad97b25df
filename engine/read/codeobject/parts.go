package codeobject

// Fork gives a File with the same Entries, which another goroutine may read while each keeps to its own part.
func (f *File) Fork() *File { return &File{Entries: f.Entries, objects: f.objects} }

// Part numbers the run of Entries that the one at an index is in: those of a compressed bundle, of an object,
// or of a share of a very large object. Numbers of neighbouring parts differ.
func (f *File) Part(i int) [2]uint64 {
	// Each part indexes its object anew, so an object is cut into few.
	const leastShare, mostShares = 1024, 16
	entry := f.Entries[i]
	place := f.objects[entry.object]
	if place.packed != nil {
		return [2]uint64{place.packed.start}
	}
	return [2]uint64{place.start, uint64(int(entry.kernel) / max(leastShare, len(f.Entries)/mostShares))}
}
