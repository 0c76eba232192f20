package scripted

import (
	"context"
	"path"
	"strings"

	"github.com/kballard/go-shellquote"

	"github.com/dyetrace/dyetrace/engine/internal/app/recipe"
	"github.com/dyetrace/dyetrace/engine/internal/model/toolaccess"
	"github.com/dyetrace/dyetrace/engine/internal/model/wire"
	"github.com/dyetrace/dyetrace/engine/internal/observe/align"
	"github.com/dyetrace/dyetrace/engine/internal/server/declaration"
	"github.com/dyetrace/dyetrace/engine/internal/store/capture"
	"github.com/dyetrace/dyetrace/engine/internal/study/script"
	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
	"github.com/dyetrace/dyetrace/engine/internal/workspace"
)

// skillStep loads a skill in the app's own way. The model knows of one only if the request lists it.
func (c *conversation) skillStep(ctx context.Context, step script.Step, end *capture.StepEnd) error {
	skill, _ := c.player.design.Skill(step.Object)
	body := skill.Text(declaration.SkillBody)
	name, isListed := listedName(c.pending.Request, skill)
	switch load := c.player.recipe.Workspace.Load; {
	case load == nil || skill.Origin.Kind == declaration.FromWorkspace && c.player.pathOf(body) == "":
		end.Outcome = script.Unsupported
	case !isListed && len(skill.Description) >= align.Distinctive && holdsText(c.pending.Request, skill.Description):
		end.Outcome = script.Unsupported // it is listed under a name that dyetrace cannot make out
	case !isListed:
		end.Outcome = script.Unreachable
	default:
		return c.fetch(ctx, load, name, declaration.Text{Source: body, Value: skill.File.Body}, end)
	}
	return nil
}

// fileStep reads a file of a workspace with the app's own tool.
func (c *conversation) fileStep(ctx context.Context, step script.Step, w *workspace.Workspace, end *capture.StepEnd) error {
	end.Outcome = script.Unsupported
	for _, file := range w.Readable() {
		if read := c.player.recipe.Workspace.Read; file.Source.String() == step.Object && read != nil && c.player.pathOf(file.Source) != "" {
			return c.fetch(ctx, read, "", file, end)
		}
	}
	return nil
}

// fetch makes a call that should bring a text. The step has failed if the request that follows has none of it.
func (c *conversation) fetch(ctx context.Context, call *toolaccess.Template, name string, text declaration.Text, end *capture.StepEnd) error {
	offer, isOffered, err := c.loadBuiltin(ctx, []string{call.Name})
	if !isOffered || err != nil {
		end.Outcome = script.Unsupported
		return err
	}
	file := path.Join(c.player.app.Folder(), c.player.pathOf(text.Source))
	arguments := call.Fill(map[string]any{"$NAME": name, "$PATH": file, "$QUOTED": shellquote.Join(file)})
	result, err := c.act(ctx, toolaccess.Use(c.way(), offer, jsondoc.Doc(arguments)))
	if err != nil {
		return err
	}
	end.Call, end.Waits, end.Outcome = result.id, result.waits, script.Failed
	if c.brought(text.Value) {
		end.Outcome = script.Done
	}
	return nil
}

// brought reports whether the pending request has a part of a text, or the text is blank.
func (c *conversation) brought(wanted string) bool {
	sent := align.NewSent(wanted)
	for _, text := range textsAt(c.pending.Request, wire.Result, wire.User, wire.Developer, wire.System) {
		_, isFilledIn := align.FilledIn(wanted, text)
		if found := sent.In(align.NewSeen(text), nil); isFilledIn || found.Whole || found.Kept >= align.Distinctive {
			return true
		}
	}
	return sent.Collapsed() == ""
}

// pathOf is the file that holds a text, from the run's folder. It is "" if there is none.
func (p *Player) pathOf(text declaration.Source) string {
	if w := workspace.Named(p.design.Workspaces, text.Origin.Name); w != nil {
		return p.recipe.Workspace.Path(w, text)
	}
	return ""
}

// listedName is what a request calls a skill, or else the skill's own name.
func listedName(request *wire.Request, skill workspace.Skill) (name string, isListed bool) {
	for _, text := range textsAt(request, wire.System, wire.Developer, wire.User, wire.InTools) {
		if listings := skill.ListedIn(text); len(listings) > 0 {
			return listings[0].Name, true
		}
	}
	return skill.Name, false
}

// invocation is the turn in which the user invokes a skill, if the app has a way to that.
func (p *Player) invocation(step script.Step) (Turn, bool) {
	skill, _ := p.design.Skill(step.Object)
	invoked := &recipe.Invocation{Name: skill.Name, Args: step.Args}
	if p.main.pending != nil {
		invoked.Name, _ = listedName(p.main.pending.Request, skill)
	}
	typed := strings.NewReplacer("$NAME", invoked.Name, "$ARGS", step.Args).Replace(p.recipe.Workspace.Invoke)
	hasPlace := skill.Origin.Kind == declaration.FromServer || p.pathOf(skill.Text(declaration.SkillBody)) != ""
	return Turn{Verb: script.Invoke, Text: strings.TrimSpace(typed), Invoke: invoked}, typed != "" && hasPlace
}
