package observe

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"github.com/dyetrace/dyetrace/engine/internal/model/wire"
	"github.com/dyetrace/dyetrace/engine/internal/observe/rows"
	"github.com/dyetrace/dyetrace/engine/internal/server/declaration"
	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
	"github.com/dyetrace/dyetrace/engine/result"
)

// toolResults says what became of each result that a tool gave, as a whole. It builds on what was seen of its strings and media.
func (c *conversation) toolResults(observed *result.Observed) map[string]result.ToolResultSeen {
	all := map[string]result.ToolResultSeen{}
	declared := map[place]declaration.ToolResult{}
	for _, server := range c.observer.capture.Servers {
		for _, one := range server.Results() {
			declared[placeOf(one.Source)] = one
		}
	}
	for _, d := range c.deliveries() {
		sent, isResult := declared[d.place]
		if _, isKnown := all[sent.String()]; isKnown || !isResult {
			continue
		}
		r := &resultReader{observed: observed, path: sent.String(), sent: sent.Value}
		r.readReply(c, d)
		if seen, wasSent := r.judge(); wasSent {
			seen.Step = d.next.label.Step
			all[r.path] = seen
		}
	}
	return all
}

// resultReader holds one result against the reply in which the model got it.
type resultReader struct {
	observed *result.Observed
	path     string
	sent     jsondoc.Doc
	// reply is the words of that reply, and namesFile says that it points to a file of the app's.
	reply     *rows.Text
	namesFile bool
	// isUnsent says that the app was never given the result.
	isUnsent bool
}

// filePointer matches an app's note on where it has put a result, and takes the place.
var filePointer = regexp.MustCompile(`(?i)(?:saved|written|full output|output_path)[^\n/]{0,60}?((?:\w+:/)?/[^\s"']+/[^\s"']+)`)

func (r *resultReader) readReply(c *conversation, d delivery) {
	var raw, taken []string
	for at, part := range c.distinctParts {
		for _, id := range part.Results {
			answers := (wire.Text{Call: id}).Answers(d.calls...) || at == d.next && !d.knows(id)
			// An app that moves its cache mark makes the same part look new.
			if answers && !slices.Contains(taken, id) {
				raw, taken = append(raw, part.Raw), append(taken, id)
			}
		}
	}
	r.reply = rows.Read(strings.Join(raw, " "))
	for _, in := range c.samples {
		if !c.carries(d, in) {
			continue
		}
		for _, match := range filePointer.FindAllStringSubmatch(in.Value, -1) {
			// The server may speak of files of its own. An app's escapes can lengthen the end of a path, but not its start.
			r.namesFile = r.namesFile || !strings.Contains(string(r.sent), match[1][:strings.LastIndexByte(match[1], '/')])
		}
	}
}

// portion is a result's text blocks, or its structured content.
type portion struct {
	name string
	// values are its texts, each as JSON if it holds that. missing are those that did not arrive whole.
	values, missing []gjson.Result
	// strings has what was seen of each of its strings.
	strings []portionString
}

type portionString struct {
	raw string
	result.TextSeen
}

func (r *resultReader) judge() (seen result.ToolResultSeen, wasSent bool) {
	seen.Missing, seen.File = []result.MissingBlock{}, r.namesFile
	content, structured := &portion{name: "content"}, &portion{name: "structuredContent"}
	blocksArrived := 0
	for i, block := range r.sent.Get("content").Array() {
		at := "content/" + strconv.Itoa(i)
		if audience := block.Get("annotations.audience"); audience.IsArray() && !strings.Contains(audience.Raw, `"assistant"`) {
			continue
		}
		if text := block.Get("text"); text.Exists() {
			r.addText(content, at+"/text", text)
		} else if text := block.Get("resource.text"); text.Exists() {
			r.addText(content, at+"/resource/text", text)
		} else if missing, isKnown := r.block(at, block); missing != nil {
			seen.Missing = append(seen.Missing, *missing)
		} else if isKnown {
			blocksArrived++
		}
	}
	if data := r.sent.Get(structured.name); data.Exists() {
		r.addData(structured, data)
	}
	isWhole := r.weigh(content, structured, &seen)
	switch {
	case isWhole && len(seen.Missing) == 0:
		seen.Fate = result.Whole
	case seen.Kept+blocksArrived > 0:
		seen.Fate = result.Cut
	default:
		seen.Fate = result.Dropped
	}
	return seen, !r.isUnsent
}

// block says how a picture, a sound, a file or a link is missing. It gives nil for one that arrived.
func (r *resultReader) block(at string, block gjson.Result) (missing *result.MissingBlock, isKnown bool) {
	kind := map[string]string{"image": "picture", "audio": "sound", "resource": "file", "resource_link": "link"}[block.Get("type").Str]
	media, isMedia := r.observed.Media[r.path+"/"+at]
	if kind == "file" {
		media, isMedia = r.observed.Media[r.path+"/"+at+"/resource"]
	}
	link, isLink := r.observed.Texts[r.path+"/"+at+"/uri"]
	r.isUnsent = r.isUnsent || media.Untried || link.Untried
	if isMedia && !media.Seen || isLink && !link.Whole {
		return &result.MissingBlock{Path: at, Kind: kind, AsText: media.AsText}, true
	}
	return nil, isMedia || isLink
}

func (r *resultReader) addString(to *portion, at string, text gjson.Result) (seen result.TextSeen, isMeasured bool) {
	if seen, isMeasured = r.observed.Texts[r.path+"/"+at]; isMeasured {
		to.strings, r.isUnsent = append(to.strings, portionString{text.Raw, seen}), r.isUnsent || seen.Untried
	}
	return seen, isMeasured
}

// addText adds a text block. If it is JSON, an app may pass it on in another spelling.
func (r *resultReader) addText(to *portion, at string, text gjson.Result) {
	seen, isMeasured := r.addString(to, at, text)
	if !isMeasured {
		return
	}
	if data := gjson.Parse(text.Str); data.Type == gjson.JSON && gjson.Valid(text.Str) {
		text, seen.Whole = data, seen.Whole || r.reply.Holds(rows.Values(data))
	}
	to.values = append(to.values, text)
	if !seen.Whole {
		to.missing = append(to.missing, text)
	}
}

func (r *resultReader) addData(to *portion, data gjson.Result) {
	isWhole := true
	jsondoc.Walk(data, func(path []string, value gjson.Result) bool {
		if value.Type == gjson.String {
			seen, isMeasured := r.addString(to, strings.Join(slices.Concat([]string{to.name}, path), "/"), value)
			isWhole = isWhole && (seen.Whole || !isMeasured)
		}
		return true
	})
	to.values = []gjson.Result{data}
	// An app may move all of the data into another message, where only its strings are looked for.
	if !r.reply.Holds(rows.Values(data)) && (!isWhole || len(to.strings) == 0 || r.reply.Mentions(rows.Read(to.strings[0].raw))) {
		to.missing = to.values
	}
}

// weigh says how much of a result's text arrived, and reports whether all did. Its two portions count
// as one: what is missing of either is no loss if the other arrived and says the same.
func (r *resultReader) weigh(content, structured *portion, seen *result.ToolResultSeen) (isWhole bool) {
	var short []*portion
	for _, pair := range [][2]*portion{{content, structured}, {structured, content}} {
		own, other := pair[0], pair[1]
		if len(own.missing) == 0 {
			continue
		}
		if len(other.values) == 0 || len(other.missing) > 0 {
			short = append(short, own)
			continue
		}
		said := rows.Read(asList(other.values).Raw)
		isOwn := func(s portionString) bool { return s.Kept > 0 && !said.Mentions(rows.Read(s.raw)) }
		switch {
		case said.Mentions(rows.Values(asList(own.missing))):
		case !r.namesFile && !slices.ContainsFunc(own.strings, isOwn):
			seen.Hidden = own.name
		default:
			short = append(short, own)
		}
	}
	if len(short) == 0 {
		seen.Sent, _ = cmp.Or(nonEmpty(content), structured).size()
		seen.Kept = seen.Sent
		return true
	}
	for i, p := range short {
		if sent, kept := p.size(); i == 0 || kept > seen.Kept {
			seen.Sent, seen.Kept = sent, kept
		}
	}
	r.countRows(short, seen)
	return false
}

// countRows gives the amounts in rows, if the result is a list of them and is cut between them.
func (r *resultReader) countRows(short []*portion, seen *result.ToolResultSeen) {
	for _, p := range short {
		var all []gjson.Result
		if len(p.values) > 1 && !slices.ContainsFunc(p.values, func(value gjson.Result) bool { return value.Type != gjson.JSON }) {
			all = p.values // some servers give each row a block of its own
		} else if at := slices.IndexFunc(p.missing, func(value gjson.Result) bool { return rows.In(value) != nil }); at >= 0 {
			all = rows.In(p.missing[at])
		} else {
			continue
		}
		found := r.reply.Find(all)
		// If much arrives and no row is found, the app has rewritten them, and there is no counting.
		isRewritten := len(found) == 0 && seen.Kept > 2*length(all)/len(all)
		if len(found) < len(all) && !isRewritten && (seen.Rows == 0 || len(found) > seen.KeptRows) {
			seen.Rows, seen.KeptRows, seen.Sent, seen.Kept = len(all), len(found), length(all), length(found)
		}
	}
}

func nonEmpty(p *portion) *portion {
	if len(p.values) == 0 {
		return nil
	}
	return p
}

func (p *portion) size() (sent, kept int) {
	for _, s := range p.strings {
		sent, kept = sent+s.Sent, kept+s.Kept
	}
	return sent, kept
}

func asList(values []gjson.Result) gjson.Result {
	raws := make([]string, len(values))
	for i, value := range values {
		raws[i] = value.Raw
	}
	return gjson.Parse("[" + strings.Join(raws, ",") + "]")
}

func length(values []gjson.Result) (total int) {
	for _, value := range values {
		total += utf8.RuneCountInString(value.Raw)
	}
	return total
}
