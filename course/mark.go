package course

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// Mark is what a guess is worth.
type Mark string

// The marks.
const (
	Right      Mark = "right"
	Wrong      Mark = "wrong"
	NoGuess    Mark = "no-guess"
	Unreadable Mark = "unreadable"
)

// Mark compares the meaning of a guess with the answer. Registers may be named by their first, or all together.
func (p *Posed) Mark(guess string) Mark {
	if strings.TrimSpace(guess) == "" {
		return NoGuess
	}
	got, ok := readGuess(guess, p.AsksForRegister)
	want, _ := readGuess(p.Answer, p.AsksForRegister)
	switch {
	case !ok:
		return Unreadable
	case got.means(want):
		return Right
	}
	return Wrong
}

// value is a number, a run of registers, or None.
type value struct {
	// file is "s", "v" or "ttmp" for registers, "" for a bare number, or None.
	file        string
	first, last uint64
	// bits is as in "[15:8]", or "".
	bits string
}

func (v value) means(answer value) bool {
	if v.file == None || answer.file == None {
		return v.file == answer.file || v.file == None && answer == value{}
	}
	sameFile := v.file == "" || v.file == answer.file
	sameRun := v.first == answer.first && (v.last == v.first || v.last == answer.last)
	sameBits := v.bits == "" || v.bits == answer.bits
	return sameFile && sameRun && sameBits
}

var (
	// guessToken matches registers, a word or a number. Words are matched so that the 2 of scale2 is no number.
	guessToken = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(s|v|ttmp|sgprs? ?)\[?(\d+)(?: ?(?::|-|–|\.\.) ?(\d+))?\]?(\[\d+:\d+\])?|([a-z_]\w*)|(-?(?:0x[0-9a-f]+|\d+(?:\.\d+)?))`)
	})
	// unclear matches a denied value, a choice of two, and a unit that no question asks for.
	unclear = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?:\bnot|n['’]t) (?:at |in )?[sv]?\[?\d|\d\]? or [sv]?\[?\d|\d ?(?:bit|dword)s?\b`)
	})
)

// readGuess finds the one value in "24", "0x18", "16 + 8 = 24", "offset 24 in memory", "s12 and s13" or "it stays in memory".
func readGuess(text string, wantsRegister bool) (value, bool) {
	text = strings.Join(strings.Fields(strings.ToLower(text[strings.LastIndexByte(text, '=')+1:])), " ")
	said, ok := valuesIn(text)
	switch {
	case !ok || unclear().MatchString(text):
		return value{}, false
	case wantsRegister && len(said.registers) > 0:
		return joined(said.registers)
	case said.none && (wantsRegister || len(said.numbers) == 0):
		return value{file: None}, true
	case wantsRegister:
		return joined(said.numbers)
	case len(said.numbers) > 0:
		return said.numbers[0], len(slices.Compact(said.numbers)) == 1
	}
	return joined(said.registers)
}

// values is all that a guess mentions.
type values struct {
	registers, numbers []value
	none               bool
}

func valuesIn(text string) (said values, ok bool) {
	numberWords := strings.Fields("zero one two three four five six seven eight nine ten")
	noneWords := strings.Fields("none no not nothing nowhere memory")
	for _, token := range guessToken().FindAllStringSubmatch(text, -1) {
		file, first, last, bits, word, number := token[1], token[2], token[3], token[4], token[5], token[6]
		if n := slices.Index(numberWords, word); n >= 0 {
			number = strconv.Itoa(n)
		}
		run, isNumber := readRun(first+number, last)
		switch {
		case first+number != "" && !isNumber:
			return said, false
		case file != "":
			run.file, _, _ = strings.Cut(file, "gpr")
			run.bits = bits
			said.registers = append(said.registers, run)
		case number != "":
			said.numbers = append(said.numbers, run)
		case slices.Contains(noneWords, word):
			said.none = true
		}
	}
	return said, true
}

// readRun reads a number, or the two ends of a run.
func readRun(first, last string) (value, bool) {
	digits, hex := strings.CutPrefix(first, "0x")
	base := 10
	if hex {
		base = 16
	}
	n, err := strconv.ParseUint(digits, base, 63)
	run := value{first: n, last: n}
	if err == nil && last != "" {
		run.last, err = strconv.ParseUint(last, 10, 63)
	}
	return run, err == nil
}

// joined makes one run of registers that are listed, or given by their ends.
func joined(list []value) (value, bool) {
	if len(list) == 0 {
		return value{}, false
	}
	run := list[0]
	for _, next := range list[1:] {
		if next.file != run.file {
			return value{}, false
		}
		run.first, run.last = min(run.first, next.first), max(run.last, next.last)
	}
	return run, true
}
