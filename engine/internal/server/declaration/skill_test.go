package declaration_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/dyetrace/dyetrace/engine/internal/server/declaration"
)

func TestAnyFileKeepsItsBytesAndAnyDescriptionItsText(t *testing.T) {
	pieces := []string{"---", "\n", "\r\n", "\ufeff", "name: a", ": ", " #", `"`, "'", `\`, "é😀", "\u2028", "\u0085", "\x7f", "\t", "- ", "{", "a"}
	random := rand.New(rand.NewPCG(5, 6))
	for range 2000 {
		var text strings.Builder
		for range random.IntN(10) {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		for _, data := range []string{text.String(), text.String() + "\xff"} {
			if got := string(declaration.ReadSkill("a", []byte(data)).File.Bytes()); got != data {
				t.Fatalf("%q became %q", data, got)
			}
		}
		written := declaration.NewSkill("123", text.String(), text.String(), "")
		if read := declaration.ReadSkill("b", written.File.Bytes()); read.Name != "123" || read.Description != text.String() || read.File.Body != text.String() {
			t.Fatalf("%q was read back as %+v", written.File.Bytes(), read)
		}
	}
}

func TestASkillAsPeopleSaveItHasItsDescription(t *testing.T) {
	for _, saved := range []string{
		"---\nname: a\ndescription: Use it: now\n---\nBody",
		"\ufeff---\r\nname: a\r\ndescription: \"Use it: now\"\r\n---\r\nBody",
		"---\nname: a\ndescription: >-\n  Use it:\n  now\n---\nBody",
	} {
		if skill := declaration.ReadSkill("b", []byte(saved)); skill.Name != "a" || skill.Description != "Use it: now" || skill.File.Body != "Body" {
			t.Errorf("%q: %+v", saved, skill)
		}
	}
}

func TestAnEntryIsFoundInEachFormOfListAndNotInProse(t *testing.T) {
	skill := declaration.Skill{Key: ".app/skills/review", Name: "Code Review"}
	for text, name := range map[string]string{
		"- review: Look.":                             "review",
		"x\n- shop:review\n":                          "shop:review",
		"• code-review - Look.":                       "code-review",
		"<name>Code-Review</name>":                    "Code-Review",
		"<id>review</id>\n<name>Code Review</name>":   "review",
		"name: review\n":                              "review",
		"Further skills (by name): a b, Code Review.": "Code Review",

		"Ask for a review.\n":   "",
		"- review the change\n": "",
		"- review-all: Look.":   "",
		"- peer-review: Look.":  "",
		"└───review/\n":         "",
	} {
		if found := skill.ListedIn(text); name == "" && found != nil || name != "" && (found == nil || found[0].Name != name) {
			t.Errorf("%q: got %+v, want %q", text, found, name)
		}
	}
}
