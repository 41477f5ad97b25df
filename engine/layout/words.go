package layout

import "strings"

// The words that both the engine's answers and package present need.

// UserSGPRsName is what the count of user SGPRs is called.
const UserSGPRsName = "user SGPRs"

// Name is what a topic is called in a sentence.
func (t Topic) Name() string {
	switch t {
	case TopicHidden:
		return "hidden arguments"
	case TopicRules:
		return "compiler rules"
	case TopicScratch:
		return "scratch wave offset"
	case TopicWorkItems:
		return "work-item ids"
	}
	return strings.ReplaceAll(string(t), "_", " ")
}

// MemberPath names a member from its argument: "p.rows", "p[2].1", "p (further members)".
func MemberPath(argument, member string) string {
	switch {
	case member == "" || member[0] == '[' || member[0] == '.':
		return argument + member
	case member[0] == '(':
		return argument + " " + member
	}
	return argument + "." + member
}
