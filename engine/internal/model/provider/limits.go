package provider

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/gabriel-vasile/mimetype"
	"github.com/tidwall/gjson"

	"github.com/dyetrace/dyetrace/engine/internal/model/wire"
	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
	"github.com/dyetrace/dyetrace/engine/result"
)

// limits are what a provider documents as making a whole request fail. A zero field is no limit.
type limits struct {
	toolName *regexp.Regexp
	tools    int
	// root says what is wrong with the root of an input schema, or "".
	root func(schema gjson.Result) string
	// propertyName is for the root's own properties.
	propertyName *regexp.Regexp
	// mediaTypes lists the MIME types that are taken, by their first half.
	mediaTypes            map[string][]string
	imageBytes, imageSide int
	// trueLabels says that an image's label must be the type of its bytes.
	trueLabels bool
	// textResults says that a tool's result can hold nothing but text.
	textResults bool
}

// CombinatorAtRoot is the keyword with which a schema's root combines others, or "".
func CombinatorAtRoot(schema gjson.Result) string {
	for _, keyword := range []string{"anyOf", "oneOf", "allOf"} {
		if schema.Get(keyword).Exists() {
			return keyword
		}
	}
	return ""
}

func plainObject(schema gjson.Result) string {
	if keyword := CombinatorAtRoot(schema); keyword != "" {
		return keyword + " at the root"
	}
	if schema.Get("type").Str != "object" {
		return "the root is not an object"
	}
	return ""
}

func objectOrUnion(schema gjson.Result) string {
	for _, candidate := range slices.Concat([]gjson.Result{schema}, schema.Get("anyOf").Array(), schema.Get("oneOf").Array()) {
		if kind := candidate.Get("type").Str; kind != "" && !strings.EqualFold(kind, "object") {
			return "the root is not an object"
		}
	}
	return ""
}

// The kinds of fault in a schema that an app may repair or work around.
const (
	RootCombinator = "root-combinator"
	PropertyName   = "property-name"
)

// SchemaFault says why the provider refuses an input schema, or "". kind is one of the constants, or "".
// Nothing is known of a nil Provider.
func (p *Provider) SchemaFault(schema jsondoc.Doc) (fault, kind string) {
	if p == nil {
		return "", ""
	}
	return p.limits.schemaFault(schema)
}

func (l *limits) schemaFault(schema jsondoc.Doc) (fault, kind string) {
	if l.root != nil && schema != "" {
		fault = l.root(schema.Parse())
	}
	if fault != "" && CombinatorAtRoot(schema.Parse()) != "" {
		return fault, RootCombinator
	}
	for name := range schema.Get("properties").ForEach {
		if fault == "" && l.propertyName != nil && !l.propertyName.MatchString(name.Str) {
			return fmt.Sprintf("the property name %q", name.Str), PropertyName
		}
	}
	return fault, ""
}

func (l *limits) mediaFault(media wire.Media) string {
	kind, _, _ := strings.Cut(media.Type, "/")
	if taken := l.mediaTypes[kind]; taken != nil && !slices.Contains(taken, media.Type) {
		return "the type " + media.Type
	}
	if kind != "image" {
		return ""
	}
	data := media.Bytes()
	// An animated PNG is a PNG.
	switch actual := strings.Replace(mimetype.Detect(data).String(), "vnd.mozilla.apng", "png", 1); {
	case !strings.HasPrefix(actual, "image/"):
		return "an image whose bytes are no image"
	case !slices.Contains(l.mediaTypes[kind], actual) || l.trueLabels && actual != media.Type:
		return fmt.Sprintf("an image of the type %s that is labelled %s", actual, media.Type)
	}
	if size := len(data); l.imageBytes > 0 && size > l.imageBytes {
		return fmt.Sprintf("an image of %d bytes", size)
	}
	if width, height := media.Pixels(); l.imageSide > 0 && max(width, height) > l.imageSide {
		return fmt.Sprintf("an image of %d by %d pixels", width, height)
	}
	return ""
}

// Inspection collects what the providers' limits rule out in the requests of one run.
type Inspection struct {
	// rejections has each fault once. unknown says that a request went to a provider whose limits are not known.
	rejections []result.Rejection
	unknown    bool
	noted      map[result.Rejection]bool
	inspected  map[*wire.Content]bool
}

// NewInspection starts with no rejection.
func NewInspection() *Inspection {
	return &Inspection{rejections: []result.Rejection{}, noted: map[result.Rejection]bool{}, inspected: map[*wire.Content]bool{}}
}

// Rejections is nil if no fault was found and some request could not be checked.
func (i *Inspection) Rejections() []result.Rejection {
	if i.unknown && len(i.rejections) == 0 {
		return nil
	}
	return i.rejections
}

func (i *Inspection) note(rule, tool, detail string) {
	if rejection := (result.Rejection{Rule: rule, Detail: detail, Tool: tool}); !i.noted[rejection] {
		i.noted[rejection], i.rejections = true, append(i.rejections, rejection)
	}
}

// Add inspects a request to a host.
func (i *Inspection) Add(host string, request *wire.Request) {
	p := Find(host)
	if p == nil {
		i.unknown = true
		return
	}
	l := &p.limits
	if p.chat != nil && request.Format.Name == wire.ChatName {
		l = p.chat
	}
	if l.tools > 0 && request.Declared > l.tools {
		i.note("count", "", fmt.Sprintf("more than %d tools", l.tools))
	}
	i.addNames(l, request)
	i.addSchemas(l, request.Hidden)
	for _, part := range request.Parts {
		if i.inspected[part.Content] {
			continue
		}
		i.inspected[part.Content] = true
		i.addSchemas(l, part.Tools)
		for _, kind := range part.OddParts {
			if l.textResults {
				i.note("media", "", "a result with a part of the type "+kind)
			}
		}
		for _, media := range part.Media {
			if fault := l.mediaFault(media); fault != "" {
				i.note("media", "", fault)
			}
		}
	}
}

func (i *Inspection) addNames(l *limits, request *wire.Request) {
	declared := map[[2]string]bool{}
	for _, tool := range slices.AppendSeq(slices.Clone(request.Hidden), request.Tools) {
		key := [2]string{tool.Namespace, tool.Name}
		switch {
		case tool.Kind == wire.Hosted:
		case l.toolName != nil && !l.toolName.MatchString(tool.Name):
			i.note("name", tool.Name, tool.Name)
		case declared[key] && !tool.Found:
			i.note("duplicate", tool.Name, tool.Name)
		}
		declared[key] = true
	}
}

func (i *Inspection) addSchemas(l *limits, tools []wire.Tool) {
	for _, tool := range tools {
		if fault, _ := l.schemaFault(tool.Schema); fault != "" && tool.Kind == wire.Function {
			i.note("schema", tool.Name, tool.Name+": "+fault)
		}
	}
}
