package record

import (
	"context"
	"encoding/base64"
	"fmt"

	"github.com/dyetrace/dyetrace/engine/internal/server/declaration"
	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
)

// listSkills gets each skill's entry and its SKILL.md, from a server that declares the extension. It reads no further file of a skill.
func (c *client) listSkills(ctx context.Context, capabilities jsondoc.Doc) (skills []declaration.RecordedSkill, err error) {
	if !capabilities.Get(declaration.SkillsExtension).Exists() {
		return nil, nil
	}
	pages, err := c.list(ctx, declaration.SkillList)
	if err != nil && !isRefusal(err) {
		return nil, err
	}
	for _, page := range pages {
		for _, entry := range page.Get(string(declaration.SkillList)).Array() {
			read, err := c.call(ctx, "resources/read", jsondoc.Of(map[string]string{"uri": entry.Get("uri").Str}))
			if err != nil && !isRefusal(err) {
				return nil, err
			}
			blob, _ := base64.StdEncoding.DecodeString(read.Get("contents.0.blob").Str) // a damaged one then fails its digest
			skills = append(skills, declaration.RecordedSkill{Entry: jsondoc.Doc(entry.Raw), Text: read.Get("contents.0.text").Str + string(blob)})
		}
	}
	return skills, nil
}

// redigest keeps each right digest right, in skills whose text has got a stand-in for a secret.
func redigest(before, after []declaration.RecordedSkill) {
	for i, skill := range after {
		was, is := declaration.File{Body: before[i].Text}, declaration.File{Body: skill.Text}
		for n, resource := range skill.Entry.Get("resources").Array() {
			if at := fmt.Sprint("resources.", n); was.Body != is.Body && resource.Get("digest").Str == was.Digest() {
				after[i].Entry = after[i].Entry.With(at+".digest", jsondoc.Of(is.Digest())).With(at+".size", jsondoc.Of(len(is.Body)))
			}
		}
	}
}
