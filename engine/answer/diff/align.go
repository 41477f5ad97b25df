package diff

// maxAligned bounds the table of an alignment. Past it, arguments are paired by position.
const maxAligned = 1 << 20

// align pairs what is still alone by the smallest edit that turns the old arguments into the new,
// so that one inserted argument reads as that. alike says that two could be the same argument.
func align(p pairing, alike func(i, j int) bool) {
	same := func(i, j int) bool {
		if p.ofOld[i] != unmatched || p.ofNew[j] != unmatched {
			return p.ofOld[i] == j
		}
		return alike(i, j)
	}
	join := func(i, j int) {
		if p.ofOld[i] == unmatched && p.ofNew[j] == unmatched {
			p.join(i, j)
		}
	}
	start, oldEnd, newEnd := 0, len(p.ofOld), len(p.ofNew)
	for ; start < min(oldEnd, newEnd) && same(start, start); start++ {
		join(start, start)
	}
	for ; start < min(oldEnd, newEnd) && same(oldEnd-1, newEnd-1); oldEnd, newEnd = oldEnd-1, newEnd-1 {
		join(oldEnd-1, newEnd-1)
	}
	rows, columns := oldEnd-start, newEnd-start
	if rows*columns > maxAligned {
		return
	}
	replacing := func(i, j int) int {
		if same(start+i, start+j) {
			return 0
		}
		return 1
	}
	// edits[i][j] is the cost of the rest, from the old argument i and the new argument j on.
	edits := make([][]int, rows+1)
	for i := rows; i >= 0; i-- {
		edits[i] = make([]int, columns+1)
		for j := columns; j >= 0; j-- {
			edits[i][j] = rows - i + columns - j
			if i < rows && j < columns {
				edits[i][j] = min(edits[i+1][j+1]+replacing(i, j), edits[i+1][j]+1, edits[i][j+1]+1)
			}
		}
	}
	for i, j := 0, 0; i < rows && j < columns; {
		switch edits[i][j] {
		case edits[i+1][j+1] + replacing(i, j):
			join(start+i, start+j)
			i, j = i+1, j+1
		case edits[i+1][j] + 1:
			i++
		default:
			j++
		}
	}
}
