package layout

import "strings"

// TopicRules is the doubt whether the compiler that wrote the input follows the rules of the release on show.
const TopicRules Topic = "rules"

// Assumption is an option that neither the user nor the input gave, and whose other values change the answer.
type Assumption struct {
	Option string `json:"option"`
	// Value is the one that the answer is for. It is empty where the answer leaves the option open.
	Value string `json:"value"`
	// Alternatives has one value of each kind that gives another answer.
	Alternatives []Alternative `json:"alternatives"`
	// Text is one sentence on the alternatives that matter most.
	Text string `json:"text"`
	// Minor says that the other values are rarely met, so that only the JSON tells of them.
	Minor bool `json:"minor,omitempty"`
}

// Alternative is another value of an assumed option.
type Alternative struct {
	Value string `json:"value"`
	// Effect completes "it would ...".
	Effect string `json:"effect"`
}

// Assume records an assumption. One without alternatives changes nothing, and is dropped.
func (l *Layout) Assume(a Assumption) {
	if len(a.Alternatives) > 0 {
		l.Assumed, l.Assumptions = append(l.Assumed, a.Option), append(l.Assumptions, a)
	}
}

// AssumedLine is the one line on the assumptions that every face shows, or "".
func (l *Layout) AssumedLine() string {
	var sentences []string
	for _, a := range l.Assumptions {
		if !a.Minor {
			sentences = append(sentences, a.Text)
		}
	}
	return strings.Join(sentences, " ")
}
