package cli

import "strings"

// maxSlips is how many keystrokes a mistyped word may be from the intended one.
const maxSlips = 2

// nearest finds the name that a mistyped or abbreviated word was meant to be.
func nearest(word string, names []string) (string, bool) {
	word = strings.ToLower(word)
	best, fewest := "", min(maxSlips, len(word)/2)+1
	for _, name := range names {
		slips := editDistance(word, name)
		if len(word) > 1 && strings.HasPrefix(name, word) {
			slips = min(slips, 1)
		}
		if slips < fewest {
			best, fewest = name, slips
		}
	}
	return best, best != ""
}

// editDistance is Levenshtein's.
func editDistance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0]++
		for j := range len(b) {
			replace := diagonal
			if a[i] != b[j] {
				replace++
			}
			diagonal, row[j+1] = row[j+1], min(replace, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
