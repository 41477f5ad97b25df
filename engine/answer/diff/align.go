package diff

// matchArguments pairs by name, and the rest by the smallest edit. alike says that two could be the same argument.
func matchArguments[T any](before, after []T, name func(T) string, alike func(a, b T) bool) pairing[T] {
	p := newPairing(before, after).joinUnique(name)
	if p.bothHaveLeftovers() {
		p.align(alike)
	}
	for i := range min(len(before), len(after)) {
		p.join(i, i)
	}
	return p
}

// maxAligned bounds the table of an alignment. Past it, arguments are paired by position.
const maxAligned = 1 << 20

// align pairs what is still alone by the smallest edit that turns the old arguments into the new,
// so that one inserted argument reads as that.
func (p pairing[T]) align(alike func(a, b T) bool) {
	replacing := func(i, j int) int {
		bothAlone := p.ofOld[i] == unmatched && p.ofNew[j] == unmatched
		if p.ofOld[i] == j || bothAlone && alike(p.before[i], p.after[j]) {
			return 0
		}
		return 1
	}
	// The two ends that agree need no table.
	start, oldEnd, newEnd := 0, len(p.before), len(p.after)
	for ; start < min(oldEnd, newEnd) && replacing(start, start) == 0; start++ {
		p.join(start, start)
	}
	for ; start < min(oldEnd, newEnd) && replacing(oldEnd-1, newEnd-1) == 0; oldEnd, newEnd = oldEnd-1, newEnd-1 {
		p.join(oldEnd-1, newEnd-1)
	}
	rows, columns := oldEnd-start, newEnd-start
	if rows*columns > maxAligned {
		return
	}
	// edits[i][j] is the cost of the rest, from the old argument i and the new argument j on.
	edits := make([][]int, rows+1)
	for i := rows; i >= 0; i-- {
		edits[i] = make([]int, columns+1)
		for j := columns; j >= 0; j-- {
			edits[i][j] = rows - i + columns - j
			if i < rows && j < columns {
				edits[i][j] = min(edits[i+1][j+1]+replacing(start+i, start+j), edits[i+1][j]+1, edits[i][j+1]+1)
			}
		}
	}
	for i, j := 0, 0; i < rows && j < columns; {
		switch edits[i][j] {
		case edits[i+1][j+1] + replacing(start+i, start+j):
			p.join(start+i, start+j)
			i, j = i+1, j+1
		case edits[i+1][j] + 1:
			i++
		default:
			j++
		}
	}
}
