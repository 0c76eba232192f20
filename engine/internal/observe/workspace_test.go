package observe_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dyetrace/dyetrace/engine/internal/observe"
	"github.com/dyetrace/dyetrace/engine/internal/server/declaration"
	"github.com/dyetrace/dyetrace/engine/internal/store/capture"
	"github.com/dyetrace/dyetrace/engine/internal/study/script"
	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
	"github.com/dyetrace/dyetrace/engine/internal/workspace"
	"github.com/dyetrace/dyetrace/engine/result"
)

// furnished is a capture of one request with a system text, by an app that has a place for everything but hooks after a tool.
func furnished(w *workspace.Workspace, system string) *capture.Capture {
	w.Name, w.Scope = "w", workspace.Project
	body := `{"system":` + jsondoc.Of("You help with code.\n"+system+"\nThat is all.") + `,"messages":[{"role":"user","content":"Hello there."}]}`
	return &capture.Capture{
		Run: result.Facts{Mode: result.Scripted}, Design: capture.Design{Origins: workspace.Origins{Workspaces: []*workspace.Workspace{w}}, Prompt: "Hello there."},
		Places: workspace.Places{
			Project: &workspace.Place{Instructions: "RULES.md", Skills: "skills"}, Flags: []workspace.Flag{{Name: "f", File: "FLAGGED.md"}},
			Hooks: map[workspace.Event]string{workspace.AtStart: "$TEXT", workspace.AtPrompt: "$TEXT"},
		},
		Exchanges: []*capture.Exchange{{Kind: capture.Loop, Path: "/v1/messages", Body: body, Label: capture.Label{Conversation: capture.Main, After: script.Prompt}}},
	}
}

// observedAlsoMasked fails unless a masked capture gives the same texts and skills.
func observedAlsoMasked(t *testing.T, c *capture.Capture) *result.Observed {
	t.Helper()
	options := observe.Options{Texts: true, Tokens: true}
	run := observe.Run(c, options)
	if run.Observed == nil {
		t.Fatal(run.Cause)
	}
	observe.Mask(c, options)
	masked := observe.Run(c, options).Observed
	if diff := cmp.Diff([]any{run.Observed.Texts, run.Observed.Skills, run.Observed.Tokens}, []any{masked.Texts, masked.Skills, masked.Tokens}); diff != "" {
		t.Error(diff)
	}
	if strings.Contains(string(c.Exchanges[0].Body), "You help with code") {
		t.Error("the app's own words are left")
	}
	return run.Observed
}

func rules(from, to int) (text string) {
	for n := from; n < to; n++ {
		text += fmt.Sprintf("Rule %d is about module %d and its tests.\n", n, n*7)
	}
	return text
}

func TestFilesThatSayMuchTheSameAreToldApart(t *testing.T) {
	shared, comment := rules(0, 20), "<!-- A note for the editors of this file. -->\n"
	for name, c := range map[string]struct{ a, b, shown, want string }{
		"only one is read":               {"For A.\n" + shared, "For B, who is another.\n" + shared, "For A.\n" + shared, "whole dropped"},
		"the longer one is not read":     {shared, shared + rules(30, 40), shared, "whole dropped"},
		"the longer one is cut":          {shared, shared + rules(30, 40), shared + rules(30, 35), "whole cut"},
		"one is whole and the other cut": {"For A.\n" + shared, "For B, who is another.\n" + shared, "For A.\n" + shared + "Next:\nFor B, who is another.\n" + rules(0, 10), "whole cut"},
		"both have the same text":        {shared, shared, shared, "whole whole"},
		"one loses its comment":          {"Hi.\n" + comment + shared, "Hi.\n" + comment + shared + rules(30, 32), "Hi.\n" + shared, "cut dropped"},
		"a short one loses its comment":  {"Use tabs.\n" + comment, "Use spaces.", "Use tabs.\n", "cut dropped"},
		"the app has one phrase too":     {rules(0, 1) + shared[45:], "No.", strings.Split(shared, "\n")[9], "dropped dropped"},
		"lines are numbered":             {"One\na\nb\nand the last line of it", "No.", "     1\tOne\n     2\ta\n     3\tb\n     4\tand the last line of it", "whole dropped"},
	} {
		t.Run(name, func(t *testing.T) {
			texts := observedAlsoMasked(t, furnished(&workspace.Workspace{Files: []declaration.File{{Path: "A.md", Body: c.a}, {Path: "B.md", Body: c.b}}}, c.shown)).Texts
			if got := fmt.Sprint(texts["w/files/A.md"].Fate, " ", texts["w/files/B.md"].Fate); got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}

func TestEachSkillIsJudgedByItsOwnEntry(t *testing.T) {
	const opening = "Use this skill when the user asks about "
	w := &workspace.Workspace{}
	for _, name := range []string{"whole", "cut", "named", "missing", "unknown"} {
		w.Skills = append(w.Skills, declaration.NewSkill(name+"-one", opening+"the "+name+" thing, and only then.", "Do it.", ""))
	}
	w.Skills = append(w.Skills, declaration.NewSkill("relabelled", "It drafts the notes for a release. Use when a release is due.", "Do it.", ""))
	observed := observedAlsoMasked(t, furnished(w, "- named-one\n- cut-one: "+opening[:30]+"…\n- whole-one: "+w.Skills[0].Description+
		"\n- relabelled: It drafts the notes for a release\n  Use when: a release is due.\n[unknown-one]\n└ missing-one/\n"))
	for key, want := range map[string]result.Listed{
		"whole-one": result.SkillDescribed, "cut-one": result.SkillCut, "named-one": result.SkillNamed, "missing-one": result.SkillMissing,
		"unknown-one": result.SkillUnknown, "relabelled": result.SkillDescribed,
	} {
		if got := observed.Skills["w/"+key].Listed; got != want {
			t.Errorf("%s is %s, want %s", key, got, want)
		}
	}
	if cut, relabelled := observed.Texts["w/skills/cut-one/description"], observed.Texts["w/skills/relabelled/description"]; cut.Kept != 30 || relabelled.Fate != result.Altered {
		t.Errorf("got %s and %s", jsondoc.Of(cut), jsondoc.Of(relabelled))
	}
}

func TestOnlyWhatTheAppWasGivenIsDropped(t *testing.T) {
	c := furnished(&workspace.Workspace{
		Instructions: &declaration.File{Body: "A rule."}, Files: []declaration.File{{Path: "a/FLAGGED.md", Body: "Another rule."}},
		Skills: declaration.Skills{declaration.NewSkill("s", "About it.", "Do it.", "")},
		Hooks:  []workspace.Hook{{Event: workspace.AtStart, Text: "Start."}, {Event: workspace.AtPrompt, Text: "Prompt."}, {Event: workspace.AfterTool, Text: "Tool."}},
	}, "")
	c.Events = []capture.Event{{At: 1, Server: "w", Kind: capture.Printed, Detail: "hooks/start"}}
	got := map[string]string{}
	for path, seen := range observedAlsoMasked(t, c).Texts {
		got[path] = string(seen.Fate) + " " + string(seen.Unsent)
	}
	if diff := cmp.Diff(map[string]string{
		"w/instructions": "dropped ", "w/files/a/FLAGGED.md": "unsent flagged", "w/skills/s/description": "dropped ", "w/skills/s/body": "unsent no-step",
		"w/hooks/start": "dropped ", "w/hooks/prompt": "unsent never-asked", "w/hooks/tool": "unsent unsupported",
	}, got); diff != "" {
		t.Error(diff)
	}
}

func TestAFileInAFormThatIsNotKnownIsNotCalledDropped(t *testing.T) {
	run := observe.Run(furnished(&workspace.Workspace{Instructions: &declaration.File{Body: rules(0, 3)}}, strings.ReplaceAll(rules(0, 3), " ", "_")), observe.Options{Texts: true})
	if run.Failure != result.CannotTell {
		t.Errorf("got %s: %s", run.Status, run.Cause)
	}
}

func TestAShortBodyIsFoundWithItsArgumentsFilledIn(t *testing.T) {
	for shown, want := range map[string]result.Fate{"Refund 7 late, and tell Accounts about 7.": result.Cut, "Refund nothing.": result.Unsent} {
		c := furnished(&workspace.Workspace{Skills: declaration.Skills{declaration.NewSkill("s", "About it.", "Refund $ARGUMENTS, and tell Accounts about $1.", "")}}, shown)
		if got := observedAlsoMasked(t, c).Texts["w/skills/s/body"]; got.Fate != want {
			t.Errorf("in %q got %s, want %s", shown, jsondoc.Of(got), want)
		}
	}
}
