package reports

import (
	"fmt"
	"regexp"
	"slices"
)

// cellTerms explain the phrases in a marker's cell.
var cellTerms = []struct{ pattern, term, meaning string }{
	{`(^|, )(system|developer|user|tools)\b`, "system, user", "it came unasked, in that role or, with “tools”, in a tool's definition"},
	{`after `, "after STEP", "it came only after that step of the script"},
	{`\d of \d`, "N of M", "so many of its characters came"},
	{`^no\b`, "no", "the model did not get the marker's word"},
	{`\blate\b`, "late", "it was not in the first request"},
	{`then gone`, "then gone", "it was not in the last request"},
	{`altered`, "altered", "it came with some characters changed"},
	{`not tried`, "not tried", "no step asks for it, or the app cannot take that step"},
	{`not fetched`, "not fetched", "the app never asked the server for it"},
	{`, by `, "by NAME", "that gateway was the first hop to lose it"},
	{`held back`, "held back", "the server was never asked for it, because of a gateway"},
	{`not sent`, "not sent", "the server did not send it"},
}

// legend explains those phrases that the tables have about what reached the model.
func (s Screen) legend(all []matrix) {
	var phrases []string
	for _, m := range all {
		for _, row := range m.Rows {
			if row.Marker != "" && !row.OnScreen {
				phrases = append(phrases, slices.Concat(row.Cells...)...)
			}
		}
	}
	isFirst := true
	for _, entry := range cellTerms {
		if !slices.ContainsFunc(phrases, regexp.MustCompile(entry.pattern).MatchString) {
			continue
		}
		if isFirst {
			s.line("")
		}
		isFirst = false
		s.line(s.paint(faint, fmt.Sprintf("%-14s%s", entry.term, entry.meaning)))
	}
}
