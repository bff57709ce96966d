<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1" language="de" sourcelanguage="en">
<context>
    <name>PlanChart</name>
    <message>
        <source>B</source>
        <translation>B</translation>
    </message>
    <message>
        <source>KiB</source>
        <translation>KiB</translation>
    </message>
    <message>
        <source>MiB</source>
        <translation>MiB</translation>
    </message>
    <message>
        <source>GiB</source>
        <translation>GiB</translation>
    </message>
    <message>
        <source>TiB</source>
        <translation>TiB</translation>
    </message>
    <message>
        <source>peak</source>
        <translation>Spitze</translation>
    </message>
    <message>
        <source>lower bound</source>
        <translation>untere Schranke</translation>
    </message>
    <message>
        <source>live bytes</source>
        <translation>belegte Bytes</translation>
    </message>
    <message>
        <source>step</source>
        <translation>Schritt</translation>
    </message>
    <message>
        <source>alive</source>
        <translation>belegt</translation>
    </message>
    <message>
        <source>%1: %2 alive</source>
        <translation>%1: %2 belegt</translation>
    </message>
    <message>
        <source>Memory pool</source>
        <translation>Speicherpool</translation>
    </message>
    <message>
        <source>Address against lifetime</source>
        <translation>Adresse über Lebensdauer</translation>
    </message>
    <message>
        <source>%1 bands of height %2</source>
        <translation>%1 Bänder der Höhe %2</translation>
    </message>
</context>
<context>
    <name>PlanText</name>
    <message>
        <source>%L1 B</source>
        <translation>%L1 B</translation>
    </message>
    <message>
        <source>No reuse</source>
        <translation>Keine Wiederverwendung</translation>
    </message>
    <message>
        <source>First fit</source>
        <translation>Erste Lücke</translation>
    </message>
    <message>
        <source>Greedy by size</source>
        <translation>Gierig nach Größe</translation>
    </message>
    <message>
        <source>Search</source>
        <translation>Suche</translation>
    </message>
    <message>
        <source>One pool</source>
        <translation>Ein Pool</translation>
    </message>
    <message>
        <source>at the lower bound</source>
        <translation>an der unteren Schranke</translation>
    </message>
    <message>
        <source>%1 less than is needed</source>
        <translation>%1 weniger als nötig</translation>
    </message>
    <message>
        <source>at the lower bound but for alignment</source>
        <translation>bis auf die Ausrichtung an der unteren Schranke</translation>
    </message>
    <message>
        <source>%1 over the lower bound</source>
        <translation>%1 über der unteren Schranke</translation>
    </message>
    <message>
        <source>%L1% over the lower bound</source>
        <translation>%L1 % über der unteren Schranke</translation>
    </message>
    <message>
        <source>Separate allocations (%L1)</source>
        <translation>Einzelne Allokationen (%L1)</translation>
    </message>
    <message>
        <source>Separate pools (%L1)</source>
        <translation>Einzelne Pools (%L1)</translation>
    </message>
    <message>
        <source>%1: %2, %3</source>
        <translation>%1: %2, %3</translation>
    </message>
    <message>
        <source>  ·  faults: %L1</source>
        <translation>  ·  Fehler: %L1</translation>
    </message>
    <message>
        <source>  ·  not pooled: %L1</source>
        <translation>  ·  nicht im Pool: %L1</translation>
    </message>
    <message>
        <source>step %1</source>
        <translation>Schritt %1</translation>
    </message>
    <message>
        <source>and %L1 more</source>
        <translation>und %L1 weitere</translation>
    </message>
    <message>
        <source>its size depends on data</source>
        <translation>seine Größe hängt von Daten ab</translation>
    </message>
    <message>
        <source>it is passed out of its block</source>
        <translation>er wird aus seinem Block herausgegeben</translation>
    </message>
    <message>
        <source>it is allocated inside a loop nest</source>
        <translation>er wird in einer Schleife angelegt</translation>
    </message>
    <message>
        <source>its type, layout or alignment does not suit a pool</source>
        <translation>Typ, Layout oder Ausrichtung passen nicht in einen Pool</translation>
    </message>
    <message>
        <source>no pass has put it in the pool</source>
        <translation>kein Pass hat ihn in den Pool gelegt</translation>
    </message>
    <message>
        <source>%1 overlaps %2</source>
        <translation>%1 überlappt %2</translation>
    </message>
    <message>
        <source>%1 is misaligned</source>
        <translation>%1 ist falsch ausgerichtet</translation>
    </message>
    <message>
        <source>%1 does not fit in its pool</source>
        <translation>%1 passt nicht in seinen Pool</translation>
    </message>
    <message>
        <source>Pool</source>
        <translation>Pool</translation>
    </message>
    <message>
        <source>Lower bound</source>
        <translation>Untere Schranke</translation>
    </message>
    <message>
        <source>With alignment</source>
        <translation>Mit Ausrichtung</translation>
    </message>
    <message>
        <source>Peak</source>
        <translation>Spitze</translation>
    </message>
    <message>
        <source>With no reuse</source>
        <translation>Ohne Wiederverwendung</translation>
    </message>
    <message>
        <source>Saved</source>
        <translation>Gespart</translation>
    </message>
    <message>
        <source>%1, or %L2%</source>
        <translation>%1 oder %L2 %</translation>
    </message>
    <message>
        <source>Compiled weights</source>
        <translation>Kompilierte Gewichte</translation>
    </message>
    <message>
        <source>Inputs</source>
        <translation>Eingaben</translation>
    </message>
    <message>
        <source>Outputs</source>
        <translation>Ausgaben</translation>
    </message>
    <message>
        <source>known only at run time</source>
        <translation>erst zur Laufzeit bekannt</translation>
    </message>
    <message>
        <source>Planned in</source>
        <translation>Geplant in</translation>
    </message>
    <message>
        <source>%L1 ms</source>
        <translation>%L1 ms</translation>
    </message>
    <message>
        <source>Allocated apart, on every run</source>
        <translation>Bei jedem Lauf einzeln angelegt</translation>
    </message>
    <message>
        <source>the next iteration of %1</source>
        <translation>die nächste Iteration von %1</translation>
    </message>
    <message>
        <source>nothing</source>
        <translation>nichts</translation>
    </message>
    <message>
        <source>Size</source>
        <translation>Größe</translation>
    </message>
    <message>
        <source>Offset</source>
        <translation>Offset</translation>
    </message>
    <message>
        <source>Alive</source>
        <translation>Belegt</translation>
    </message>
    <message>
        <source>steps [%1, %2)</source>
        <translation>Schritte [%1, %2)</translation>
    </message>
    <message>
        <source>Kept alive by</source>
        <translation>Gehalten von</translation>
    </message>
    <message>
        <source>Viewed as</source>
        <translation>Gesehen als</translation>
    </message>
    <message>
        <source>Taken over by</source>
        <translation>Übernommen von</translation>
    </message>
    <message>
        <source>Holds</source>
        <translation>Enthält</translation>
    </message>
    <message>
        <source>Written by</source>
        <translation>Geschrieben von</translation>
    </message>
    <message>
        <source>Read by</source>
        <translation>Gelesen von</translation>
    </message>
    <message>
        <source>Alive at the same time (%L1)</source>
        <translation>Gleichzeitig belegt (%L1)</translation>
    </message>
    <message>
        <source>Whole tensors</source>
        <translation>Ganze Tensoren</translation>
    </message>
    <message>
        <source>Stack, each thread</source>
        <translation>Stack, je Thread</translation>
    </message>
    <message>
        <source>In all</source>
        <translation>Insgesamt</translation>
    </message>
    <message>
        <source>To lower the peak</source>
        <translation>So sinkt die Spitze</translation>
    </message>
    <message>
        <source>Bands of height %1</source>
        <translation>Bänder der Höhe %1</translation>
    </message>
    <message>
        <source>Bands of height %1 from %2 to %3</source>
        <translation>Bänder der Höhe %1 von %2 bis %3</translation>
    </message>
    <message>
        <source>%1 less, at about %L2 times the time.</source>
        <translation>%1 weniger, in etwa der %L2-fachen Zeit.</translation>
    </message>
    <message>
        <source>Fit in %1</source>
        <translation>In %1 unterbringen</translation>
    </message>
    <message>
        <source>Budget</source>
        <translation>Budget</translation>
    </message>
</context>
<context>
    <name>stairwell::AttributeDialog</name>
    <message>
        <source>Set Attribute</source>
        <translation>Attribut setzen</translation>
    </message>
    <message>
        <source>Empty removes it</source>
        <translation>Leer entfernt es</translation>
    </message>
    <message>
        <source>Attribute</source>
        <translation>Attribut</translation>
    </message>
    <message>
        <source>Value</source>
        <translation>Wert</translation>
    </message>
    <message>
        <source>Selected ops: %L1</source>
        <translation>Ausgewählte Ops: %L1</translation>
    </message>
</context>
<context>
    <name>stairwell::Banner</name>
    <message>
        <source>Dismiss</source>
        <translation>Ausblenden</translation>
    </message>
</context>
<context>
    <name>stairwell::CodePane</name>
    <message>
        <source>%L1 unchanged lines</source>
        <translation>%L1 unveränderte Zeilen</translation>
    </message>
    <message>
        <source>Constants and allocations</source>
        <translation>Konstanten und Allokationen</translation>
    </message>
    <message>
        <source>%L1 constants</source>
        <translation>%L1 Konstanten</translation>
    </message>
</context>
<context>
    <name>stairwell::Commands</name>
    <message>
        <source>%1 (%2)</source>
        <translation>%1 (%2)</translation>
    </message>
</context>
<context>
    <name>stairwell::ComparisonBar</name>
    <message>
        <source>Output</source>
        <translation>Ausgabe</translation>
    </message>
    <message>
        <source>Expected</source>
        <translation>Erwartet</translation>
    </message>
    <message>
        <source>Difference</source>
        <translation>Differenz</translation>
    </message>
    <message>
        <source>%1 at %2</source>
        <translation>%1 bei %2</translation>
    </message>
    <message>
        <source>Largest error %1, relative %2</source>
        <translation>Größter Fehler %1, relativ %2</translation>
    </message>
    <message>
        <source>%L1 of %L2 differ.</source>
        <translation>%L1 von %L2 weichen ab.</translation>
    </message>
</context>
<context>
    <name>stairwell::ComparisonView</name>
    <message>
        <source>Compare</source>
        <translation>Vergleich</translation>
    </message>
    <message>
        <source>Ctrl+Shift+I</source>
        <translation>Ctrl+Shift+I</translation>
    </message>
    <message>
        <source>Ctrl+Shift+B</source>
        <translation>Ctrl+Shift+B</translation>
    </message>
    <message>
        <source>Stop</source>
        <translation>Anhalten</translation>
    </message>
    <message>
        <source>Current</source>
        <translation>Aktuell</translation>
    </message>
    <message>
        <source>A (ms)</source>
        <translation>A (ms)</translation>
    </message>
    <message>
        <source>B (ms)</source>
        <translation>B (ms)</translation>
    </message>
    <message>
        <source>Change</source>
        <translation>Änderung</translation>
    </message>
    <message>
        <source>Calls</source>
        <translation>Aufrufe</translation>
    </message>
    <message>
        <source>No variant is kept</source>
        <translation>Keine Variante ist gespeichert</translation>
    </message>
    <message>
        <source>Keep the pipeline (%1), then change it, to compare their speed, kernels, pool and outputs.</source>
        <translation>Behalten Sie die Pipeline (%1) und ändern Sie sie dann, um Tempo, Kernel, Pool und Ausgaben zu vergleichen.</translation>
    </message>
    <message>
        <source>Rows: %L1  ·  A: %L2 ms  ·  B: %L3 ms</source>
        <translation>Zeilen: %L1  ·  A: %L2 ms  ·  B: %L3 ms</translation>
    </message>
    <message>
        <source>Timing…</source>
        <translation>Zeitmessung…</translation>
    </message>
    <message>
        <source>Not timed yet</source>
        <translation>Noch nicht gemessen</translation>
    </message>
    <message>
        <source>Time by Turns (%1) sets their kernels side by side.</source>
        <translation>„Abwechselnd messen“ (%1) stellt ihre Kernel nebeneinander.</translation>
    </message>
    <message>
        <source>&amp;Keep as a Variant</source>
        <translation>Als &amp;Variante behalten</translation>
    </message>
    <message>
        <source>Ctrl+K</source>
        <translation>Ctrl+K</translation>
    </message>
    <message>
        <source>Time by Turns</source>
        <translation>Abwechselnd messen</translation>
    </message>
    <message>
        <source>Compare IR with Variant A</source>
        <translation>IR mit Variante A vergleichen</translation>
    </message>
    <message>
        <source>Go Back to a Variant…</source>
        <translation>Zu einer Variante zurück…</translation>
    </message>
    <message>
        <source>Ctrl+Alt+K</source>
        <translation>Ctrl+Alt+K</translation>
    </message>
    <message>
        <source>Use the pipeline, edits and target of</source>
        <translation>Pipeline, Bearbeitungen und Ziel übernehmen von</translation>
    </message>
    <message>
        <source>Use Variant</source>
        <translation>Variante verwenden</translation>
    </message>
    <message>
        <source>Rename Variant A…</source>
        <translation>Variante A umbenennen…</translation>
    </message>
    <message>
        <source>Shift+F2</source>
        <translation>Shift+F2</translation>
    </message>
    <message>
        <source>Delete Variant A…</source>
        <translation>Variante A löschen…</translation>
    </message>
    <message>
        <source>Ctrl+Shift+F2</source>
        <translation>Ctrl+Shift+F2</translation>
    </message>
    <message>
        <source>Variants</source>
        <translation>Varianten</translation>
    </message>
    <message>
        <source>%L1 ms</source>
        <translation>%L1 ms</translation>
    </message>
    <message>
        <source>pool %1</source>
        <translation>Pool %1</translation>
    </message>
    <message>
        <source>Rename Variant</source>
        <translation>Variante umbenennen</translation>
    </message>
    <message>
        <source>Name:</source>
        <translation>Name:</translation>
    </message>
    <message>
        <source>Delete Variant</source>
        <translation>Variante löschen</translation>
    </message>
    <message>
        <source>Delete %1, with its edits and measures?</source>
        <translation>%1 samt Bearbeitungen und Messungen löschen?</translation>
    </message>
</context>
<context>
    <name>stairwell::CompileStatus</name>
    <message>
        <source>Cancel Compile</source>
        <translation>Kompilieren abbrechen</translation>
    </message>
    <message>
        <source>Ctrl+.</source>
        <translation>Ctrl+.</translation>
    </message>
    <message>
        <source>Cancel</source>
        <translation>Abbrechen</translation>
    </message>
    <message>
        <source>Resume Compile</source>
        <translation>Kompilieren fortsetzen</translation>
    </message>
    <message>
        <source>Ctrl+B</source>
        <translation>Ctrl+B</translation>
    </message>
    <message>
        <source>Stages: %L1</source>
        <translation>Stufen: %L1</translation>
    </message>
    <message>
        <source>Compiled in %1</source>
        <translation>Kompiliert in %1</translation>
    </message>
    <message>
        <source>Weights: %1</source>
        <translation>Gewichte: %1</translation>
    </message>
    <message>
        <source>Line %1, column %2: %3</source>
        <translation>Zeile %1, Spalte %2: %3</translation>
    </message>
    <message>
        <source>Try Again</source>
        <translation>Erneut versuchen</translation>
    </message>
    <message>
        <source>You cancelled the compile. The finished stages are kept.</source>
        <translation>Sie haben das Kompilieren abgebrochen. Die fertigen Stufen bleiben erhalten.</translation>
    </message>
    <message>
        <source>Resume</source>
        <translation>Fortsetzen</translation>
    </message>
    <message>
        <source>This file has a RUN line: %1</source>
        <translation>Diese Datei hat eine RUN-Zeile: %1</translation>
    </message>
    <message>
        <source>Use It as the Pipeline</source>
        <translation>Als Pipeline verwenden</translation>
    </message>
    <message>
        <source>From %1 and %2 more</source>
        <translation>Aus %1 und %2 weiteren</translation>
    </message>
    <message>
        <source>From %1</source>
        <translation>Aus %1</translation>
    </message>
    <message>
        <source>You cancelled the compile (%1). The finished stages are kept.</source>
        <translation>Sie haben das Kompilieren abgebrochen (%1). Die fertigen Stufen bleiben erhalten.</translation>
    </message>
    <message>
        <source>This file reproduces a crash in: %1</source>
        <translation>Diese Datei reproduziert einen Absturz in: %1</translation>
    </message>
    <message>
        <source>These of the file&apos;s passes are unknown here, and left out: %1</source>
        <translation>Diese Passes der Datei sind hier unbekannt und werden ausgelassen: %1</translation>
    </message>
    <message>
        <source>Show the Edit</source>
        <translation>Änderung zeigen</translation>
    </message>
    <message>
        <source>Switch It Off</source>
        <translation>Abschalten</translation>
    </message>
    <message>
        <source>Switch Off Edit</source>
        <translation>Änderung abschalten</translation>
    </message>
    <message>
        <source>The selection is a guess: these dumps have no locations</source>
        <translation>Die Auswahl ist geraten: Diese Dumps haben keine Ortsangaben</translation>
    </message>
    <message>
        <source>This file has a transform script, whose ops can be stepped through as rewrites.</source>
        <translation>Diese Datei hat ein Transform-Skript, dessen Ops sich einzeln durchgehen lassen.</translation>
    </message>
</context>
<context>
    <name>stairwell::ConstantsBox</name>
    <message>
        <source>Constant inputs</source>
        <translation>Konstante Eingaben</translation>
    </message>
    <message>
        <source>Weights that arrive as inputs are folded and packed once they are constants.</source>
        <translation>Gewichte, die als Eingaben kommen, werden gefaltet und gepackt, sobald sie Konstanten sind.</translation>
    </message>
    <message>
        <source>All that an .npz names</source>
        <translation>Alle, die eine .npz nennt</translation>
    </message>
    <message>
        <source>Input</source>
        <translation>Eingabe</translation>
    </message>
    <message>
        <source>From &amp;File…</source>
        <translation>Aus &amp;Datei…</translation>
    </message>
    <message>
        <source>Re&amp;move</source>
        <translation>&amp;Entfernen</translation>
    </message>
    <message>
        <source>Tensors</source>
        <translation>Tensoren</translation>
    </message>
</context>
<context>
    <name>stairwell::DiagnosticsView</name>
    <message>
        <source>Diagnostics</source>
        <translation>Meldungen</translation>
    </message>
    <message>
        <source>Diagnostics (%L1)</source>
        <translation>Meldungen (%L1)</translation>
    </message>
    <message>
        <source>%L1 more are not shown.</source>
        <translation>%L1 weitere werden nicht gezeigt.</translation>
    </message>
    <message>
        <source>No errors or warnings</source>
        <translation>Keine Fehler oder Warnungen</translation>
    </message>
    <message>
        <source>error</source>
        <translation>Fehler</translation>
    </message>
    <message>
        <source>warning</source>
        <translation>Warnung</translation>
    </message>
    <message>
        <source>note</source>
        <translation>Hinweis</translation>
    </message>
    <message>
        <source>in %1</source>
        <translation>in %1</translation>
    </message>
    <message>
        <source>show the op</source>
        <translation>Operation zeigen</translation>
    </message>
</context>
<context>
    <name>stairwell::Docks</name>
    <message>
        <source>Find in &amp;All Stages…</source>
        <translation>In &amp;allen Stufen suchen …</translation>
    </message>
    <message>
        <source>Ctrl+Shift+F</source>
        <translation>Ctrl+Shift+F</translation>
    </message>
    <message>
        <source>Show IR</source>
        <translation>IR anzeigen</translation>
    </message>
    <message>
        <source>Alt+`</source>
        <translation>Alt+`</translation>
    </message>
    <message>
        <source>Show %1</source>
        <translation>%1 anzeigen</translation>
    </message>
    <message>
        <source>Lock Layout</source>
        <translation>Anordnung sperren</translation>
    </message>
    <message>
        <source>Ctrl+Shift+L</source>
        <translation>Ctrl+Shift+L</translation>
    </message>
    <message>
        <source>Reset Layout</source>
        <translation>Anordnung zurücksetzen</translation>
    </message>
    <message>
        <source>Ctrl+Shift+R</source>
        <translation>Ctrl+Shift+R</translation>
    </message>
    <message>
        <source>Layout for Lowering</source>
        <translation>Anordnung für Lowering</translation>
    </message>
    <message>
        <source>Ctrl+Shift+1</source>
        <translation>Ctrl+Shift+1</translation>
    </message>
    <message>
        <source>Layout for Memory</source>
        <translation>Anordnung für Speicher</translation>
    </message>
    <message>
        <source>Ctrl+Shift+2</source>
        <translation>Ctrl+Shift+2</translation>
    </message>
    <message>
        <source>Layout for Speed</source>
        <translation>Anordnung für Tempo</translation>
    </message>
    <message>
        <source>Ctrl+Shift+3</source>
        <translation>Ctrl+Shift+3</translation>
    </message>
    <message>
        <source>Layout for Debugging</source>
        <translation>Anordnung für Fehlersuche</translation>
    </message>
    <message>
        <source>Ctrl+Shift+4</source>
        <translation>Ctrl+Shift+4</translation>
    </message>
    <message>
        <source>Maximise the Panel</source>
        <translation>Bereich maximieren</translation>
    </message>
    <message>
        <source>F11</source>
        <translation>F11</translation>
    </message>
</context>
<context>
    <name>stairwell::Document</name>
    <message>
        <source>&amp;Open…</source>
        <translation>Ö&amp;ffnen …</translation>
    </message>
    <message>
        <source>Ctrl+O</source>
        <translation>Ctrl+O</translation>
    </message>
    <message>
        <source>Open Folder of &amp;Dumps…</source>
        <translation>Ordner mit &amp;Dumps öffnen …</translation>
    </message>
    <message>
        <source>Ctrl+Shift+D</source>
        <translation>Ctrl+Shift+D</translation>
    </message>
    <message>
        <source>Open Folder of Dumps</source>
        <translation>Ordner mit Dumps öffnen</translation>
    </message>
    <message>
        <source>Re&amp;load</source>
        <translation>Neu &amp;laden</translation>
    </message>
    <message>
        <source>Ctrl+R</source>
        <translation>Ctrl+R</translation>
    </message>
    <message>
        <source>&amp;Save Workspace</source>
        <translation>Arbeitsbereich &amp;speichern</translation>
    </message>
    <message>
        <source>Ctrl+S</source>
        <translation>Ctrl+S</translation>
    </message>
    <message>
        <source>Save Workspace &amp;As…</source>
        <translation>Arbeitsbereich speichern &amp;unter …</translation>
    </message>
    <message>
        <source>Ctrl+Shift+S</source>
        <translation>Ctrl+Shift+S</translation>
    </message>
    <message>
        <source>&amp;Close</source>
        <translation>S&amp;chließen</translation>
    </message>
    <message>
        <source>Ctrl+W</source>
        <translation>Ctrl+W</translation>
    </message>
    <message>
        <source>Open</source>
        <translation>Öffnen</translation>
    </message>
    <message>
        <source>Models, MLIR, dumps, buffers and workspaces (*.onnx *.mlir *.mlirbc *.log *.txt *.csv *.stairwell);;All files (*)</source>
        <translation>Modelle, MLIR, Dumps, Puffer und Arbeitsbereiche (*.onnx *.mlir *.mlirbc *.log *.txt *.csv *.stairwell);;Alle Dateien (*)</translation>
    </message>
    <message>
        <source>Cannot open %1: %2.</source>
        <translation>%1 lässt sich nicht öffnen: %2.</translation>
    </message>
    <message>
        <source>%1 has changed on disk.</source>
        <translation>%1 wurde auf dem Datenträger geändert.</translation>
    </message>
    <message>
        <source>Reload</source>
        <translation>Neu laden</translation>
    </message>
    <message>
        <source>Stairwell was stopped with unsaved work on %1.</source>
        <translation>Stairwell wurde mit ungespeicherter Arbeit an %1 beendet.</translation>
    </message>
    <message>
        <source>Restore</source>
        <translation>Wiederherstellen</translation>
    </message>
    <message>
        <source>Unsaved Work</source>
        <translation>Ungespeicherte Arbeit</translation>
    </message>
    <message>
        <source>Save Workspace</source>
        <translation>Arbeitsbereich speichern</translation>
    </message>
    <message>
        <source>Workspaces (*.stairwell)</source>
        <translation>Arbeitsbereiche (*.stairwell)</translation>
    </message>
    <message>
        <source>the name of a workspace ends in .stairwell</source>
        <translation>der Name eines Arbeitsbereichs endet auf .stairwell</translation>
    </message>
    <message>
        <source>Cannot save %1: %2.</source>
        <translation>%1 lässt sich nicht speichern: %2.</translation>
    </message>
    <message>
        <source>Discard</source>
        <translation>Verwerfen</translation>
    </message>
    <message>
        <source>These passes can start programs or use files, so they are switched off: %1</source>
        <translation>Diese Passes können Programme starten oder auf Dateien zugreifen und sind daher abgeschaltet: %1</translation>
    </message>
    <message>
        <source>it cannot be written as JSON</source>
        <translation>es lässt sich nicht als JSON schreiben</translation>
    </message>
    <message>
        <source>Save your pipeline, edits and variants as a workspace?</source>
        <translation>Pipeline, Bearbeitungen und Varianten als Arbeitsbereich speichern?</translation>
    </message>
</context>
<context>
    <name>stairwell::EditPage</name>
    <message>
        <source>Apply Edit and Continue</source>
        <translation>Änderung übernehmen und fortfahren</translation>
    </message>
    <message>
        <source>Ctrl+Return</source>
        <translation>Ctrl+Return</translation>
    </message>
    <message>
        <source>Discard Edit</source>
        <translation>Änderung verwerfen</translation>
    </message>
    <message>
        <source>Ctrl+Shift+Backspace</source>
        <translation>Ctrl+Shift+Backspace</translation>
    </message>
    <message>
        <source>Apply and Continue</source>
        <translation>Übernehmen und fortfahren</translation>
    </message>
    <message>
        <source>Discard</source>
        <translation>Verwerfen</translation>
    </message>
    <message>
        <source>Editing %1</source>
        <translation>%1 wird bearbeitet</translation>
    </message>
    <message>
        <source>Line %1: %2</source>
        <translation>Zeile %1: %2</translation>
    </message>
    <message>
        <source>Go There</source>
        <translation>Dorthin</translation>
    </message>
    <message>
        <source>Parses and verifies</source>
        <translation>Syntax und Prüfung in Ordnung</translation>
    </message>
    <message>
        <source>Edit IR</source>
        <translation>IR bearbeiten</translation>
    </message>
    <message>
        <source>Discard what you have typed?</source>
        <translation>Ihre Eingabe verwerfen?</translation>
    </message>
    <message>
        <source>Complete the Name</source>
        <translation>Namen vervollständigen</translation>
    </message>
    <message>
        <source>Ctrl+Space</source>
        <translation>Ctrl+Space</translation>
    </message>
</context>
<context>
    <name>stairwell::ExportDialog</name>
    <message>
        <source>MLIR text</source>
        <translation>MLIR-Text</translation>
    </message>
    <message>
        <source>With its weights, so that it can be opened again and run.</source>
        <translation>Mit Gewichten, sodass er sich wieder öffnen und ausführen lässt.</translation>
    </message>
    <message>
        <source>MLIR bytecode</source>
        <translation>MLIR-Bytecode</translation>
    </message>
    <message>
        <source>With its weights; smaller and quicker to read than text.</source>
        <translation>Mit Gewichten; kleiner und schneller gelesen als Text.</translation>
    </message>
    <message>
        <source>LLVM IR</source>
        <translation>LLVM-IR</translation>
    </message>
    <message>
        <source>The model as LLVM receives it.</source>
        <translation>Das Modell, wie LLVM es erhält.</translation>
    </message>
    <message>
        <source>Assembly</source>
        <translation>Assembler</translation>
    </message>
    <message>
        <source>The machine code for the target, as text.</source>
        <translation>Der Maschinencode für das Ziel, als Text.</translation>
    </message>
    <message>
        <source>Object file</source>
        <translation>Objektdatei</translation>
    </message>
    <message>
        <source>With its weights and a C header, to link into your program.</source>
        <translation>Mit Gewichten und C-Header, zum Linken in Ihr Programm.</translation>
    </message>
    <message>
        <source>Shared library</source>
        <translation>Dynamische Bibliothek</translation>
    </message>
    <message>
        <source>With its weights and a C header. It needs neither LLVM nor Stairwell.</source>
        <translation>Mit Gewichten und C-Header. Sie braucht weder LLVM noch Stairwell.</translation>
    </message>
    <message>
        <source>Bug report</source>
        <translation>Fehlerbericht</translation>
    </message>
    <message>
        <source>A folder with every stage and the pipeline, which Stairwell opens again.</source>
        <translation>Ein Ordner mit allen Stufen und der Pipeline, den Stairwell wieder öffnet.</translation>
    </message>
    <message>
        <source>Export</source>
        <translation>Exportieren</translation>
    </message>
    <message>
        <source>none; needed to link two models into one program</source>
        <translation>keines; nötig, um zwei Modelle in ein Programm zu linken</translation>
    </message>
    <message>
        <source>&amp;Browse…</source>
        <translation>&amp;Durchsuchen …</translation>
    </message>
    <message>
        <source>&amp;Format</source>
        <translation>&amp;Format</translation>
    </message>
    <message>
        <source>&amp;Stage</source>
        <translation>&amp;Stufe</translation>
    </message>
    <message>
        <source>&amp;Target</source>
        <translation>&amp;Ziel</translation>
    </message>
    <message>
        <source>Symbol &amp;prefix</source>
        <translation>Symbol&amp;präfix</translation>
    </message>
    <message>
        <source>Write to</source>
        <translation>Schreiben nach</translation>
    </message>
    <message>
        <source>&amp;Export</source>
        <translation>&amp;Exportieren</translation>
    </message>
    <message>
        <source>This machine</source>
        <translation>Dieser Rechner</translation>
    </message>
    <message>
        <source>Waiting for the pipeline to finish…</source>
        <translation>Wartet auf das Ende der Pipeline …</translation>
    </message>
    <message>
        <source>Export To</source>
        <translation>Exportieren nach</translation>
    </message>
    <message>
        <source>Replace %1?</source>
        <translation>%1 ersetzen?</translation>
    </message>
    <message>
        <source>The pipeline did not finish. Choose a stage to go on from.</source>
        <translation>Die Pipeline ist nicht fertig geworden. Wählen Sie eine Stufe, von der aus es weitergeht.</translation>
    </message>
    <message>
        <source>Python package</source>
        <translation>Python-Paket</translation>
    </message>
    <message>
        <source>A folder with a wheel for pip to install. It needs only NumPy.</source>
        <translation>Ein Ordner mit einem Wheel, das pip installiert. Es braucht nur NumPy.</translation>
    </message>
    <message>
        <source>Web page</source>
        <translation>Webseite</translation>
    </message>
    <message>
        <source>One file with the stages, their changes, the graph and the pool.</source>
        <translation>Eine Datei mit den Stufen, ihren Änderungen, dem Graphen und dem Pool.</translation>
    </message>
    <message>
        <source>Keep the &amp;weights in a file of their own</source>
        <translation>&amp;Gewichte in eigener Datei ablegen</translation>
    </message>
    <message>
        <source>none, or such as x86-64-v3, x86-64-v4</source>
        <translation>keine, oder etwa x86-64-v3, x86-64-v4</translation>
    </message>
    <message>
        <source>that of the model&apos;s file</source>
        <translation>der Name der Modelldatei</translation>
    </message>
    <message>
        <source>&amp;Also for the CPUs</source>
        <translation>A&amp;uch für die CPUs</translation>
    </message>
    <message>
        <source>Module &amp;name</source>
        <translation>Modul&amp;name</translation>
    </message>
</context>
<context>
    <name>stairwell::FindBar</name>
    <message>
        <source>Find in this stage</source>
        <translation>In dieser Stufe suchen</translation>
    </message>
    <message>
        <source>Previous match</source>
        <translation>Voriger Treffer</translation>
    </message>
    <message>
        <source>Next match</source>
        <translation>Nächster Treffer</translation>
    </message>
    <message>
        <source>In all stages</source>
        <translation>In allen Stufen</translation>
    </message>
    <message>
        <source>Close</source>
        <translation>Schließen</translation>
    </message>
    <message>
        <source>No matches</source>
        <translation>Keine Treffer</translation>
    </message>
    <message>
        <source>Matches: %L1</source>
        <translation>Treffer: %L1</translation>
    </message>
    <message>
        <source>%L1 of %L2</source>
        <translation>%L1 von %L2</translation>
    </message>
    <message>
        <source>Select their ops</source>
        <translation>Ihre Ops auswählen</translation>
    </message>
</context>
<context>
    <name>stairwell::Focus</name>
    <message>
        <source>select a node, an op, a buffer or a row of the profile first</source>
        <translation>wählen Sie zuerst einen Knoten, eine Op, einen Puffer oder eine Zeile des Profils</translation>
    </message>
    <message>
        <source>one kernel</source>
        <translation>ein Kernel</translation>
    </message>
</context>
<context>
    <name>stairwell::FocusControls</name>
    <message>
        <source>Focus on This &amp;Kernel</source>
        <translation>Auf diesen &amp;Kernel fokussieren</translation>
    </message>
    <message>
        <source>F4</source>
        <translation>F4</translation>
    </message>
    <message>
        <source>&amp;Widen to the Whole Program</source>
        <translation>Auf das ganze Programm &amp;weiten</translation>
    </message>
    <message>
        <source>Shift+F4</source>
        <translation>Shift+F4</translation>
    </message>
    <message>
        <source>Go to Its &amp;Inner Loop</source>
        <translation>Zu seiner &amp;inneren Schleife</translation>
    </message>
    <message>
        <source>Ctrl+F4</source>
        <translation>Ctrl+F4</translation>
    </message>
    <message>
        <source>There is nothing to focus on: %1.</source>
        <translation>Es gibt nichts zu fokussieren: %1.</translation>
    </message>
    <message>
        <source>In focus: %1</source>
        <translation>Im Fokus: %1</translation>
    </message>
</context>
<context>
    <name>stairwell::FrontierPage</name>
    <message>
        <source>Timed %1 of %2 plans…</source>
        <translation>%1 von %2 Plänen gemessen…</translation>
    </message>
    <message>
        <source>Measure</source>
        <translation>Messen</translation>
    </message>
    <message>
        <source>Click a plan to compile it.</source>
        <translation>Ein Klick auf einen Plan kompiliert ihn.</translation>
    </message>
    <message>
        <source>No bands can lower this pool.</source>
        <translation>Bänder können diesen Pool nicht verkleinern.</translation>
    </message>
    <message>
        <source>Compiles and times each plan that trades time for memory.</source>
        <translation>Kompiliert und misst jeden Plan, der Zeit gegen Speicher tauscht.</translation>
    </message>
    <message>
        <source>Compiling…</source>
        <translation>Wird kompiliert…</translation>
    </message>
    <message>
        <source>Stop</source>
        <translation>Anhalten</translation>
    </message>
    <message>
        <source>Set Memory Budget</source>
        <translation>Speicherbudget festlegen</translation>
    </message>
</context>
<context>
    <name>stairwell::FrontierPlot</name>
    <message>
        <source>Pool against time</source>
        <translation>Pool gegen Zeit</translation>
    </message>
    <message>
        <source>%L1 ms</source>
        <translation>%L1 ms</translation>
    </message>
    <message>
        <source>default</source>
        <translation>Vorgabe</translation>
    </message>
    <message>
        <source>%1 in %L2 ms. Click to compile it.</source>
        <translation>%1 in %L2 ms. Ein Klick kompiliert den Plan.</translation>
    </message>
</context>
<context>
    <name>stairwell::GraphScene</name>
    <message>
        <source>Too far to draw. Click to go there.</source>
        <translation>Zu weit zum Zeichnen. Ein Klick führt dorthin.</translation>
    </message>
    <message numerus="yes">
        <source>%n node(s)</source>
        <translation>
            <numerusform>%n Knoten</numerusform>
            <numerusform>%n Knoten</numerusform>
        </translation>
    </message>
    <message>
        <source>%L1 ms</source>
        <translation>%L1 ms</translation>
    </message>
    <message>
        <source>Made or altered by this pass</source>
        <translation>Von diesem Pass erzeugt oder geändert</translation>
    </message>
    <message>
        <source>Changed inside by this pass</source>
        <translation>Von diesem Pass im Inneren geändert</translation>
    </message>
</context>
<context>
    <name>stairwell::GraphView</name>
    <message>
        <source>Find a node</source>
        <translation>Knoten suchen</translation>
    </message>
    <message>
        <source>Find Node…</source>
        <translation>Knoten suchen …</translation>
    </message>
    <message>
        <source>Zoom In</source>
        <translation>Vergrößern</translation>
    </message>
    <message>
        <source>Zoom Out</source>
        <translation>Verkleinern</translation>
    </message>
    <message>
        <source>Fit the Graph</source>
        <translation>Graph einpassen</translation>
    </message>
    <message>
        <source>Open All Groups</source>
        <translation>Alle Gruppen öffnen</translation>
    </message>
    <message>
        <source>Close All Groups</source>
        <translation>Alle Gruppen schließen</translation>
    </message>
    <message>
        <source>Only the Neighbourhood</source>
        <translation>Nur die Nachbarschaft</translation>
    </message>
    <message>
        <source>How many edges away from the selected node</source>
        <translation>Wie viele Kanten vom gewählten Knoten entfernt</translation>
    </message>
    <message>
        <source>Inspector</source>
        <translation>Inspektor</translation>
    </message>
    <message>
        <source>Export the Graph…</source>
        <translation>Graph exportieren …</translation>
    </message>
    <message>
        <source>Export the Graph</source>
        <translation>Graph exportieren</translation>
    </message>
    <message>
        <source>SVG picture (*.svg)</source>
        <translation>SVG-Bild (*.svg)</translation>
    </message>
    <message>
        <source>PNG picture (*.png)</source>
        <translation>PNG-Bild (*.png)</translation>
    </message>
    <message>
        <source>Graphviz (*.dot)</source>
        <translation>Graphviz (*.dot)</translation>
    </message>
    <message>
        <source>Graph</source>
        <translation>Graph</translation>
    </message>
    <message>
        <source>No graph of this stage</source>
        <translation>Kein Graph dieser Stufe</translation>
    </message>
    <message>
        <source>No stage yet</source>
        <translation>Noch keine Stufe</translation>
    </message>
    <message>
        <source>Nothing to draw</source>
        <translation>Nichts zu zeichnen</translation>
    </message>
    <message>
        <source>This function computes nothing.</source>
        <translation>Diese Funktion berechnet nichts.</translation>
    </message>
    <message>
        <source>The last MLIR stage, in order of execution.</source>
        <translation>Die letzte MLIR-Stufe, in Ausführungsreihenfolge.</translation>
    </message>
    <message>
        <source>In order of execution.</source>
        <translation>In Ausführungsreihenfolge.</translation>
    </message>
    <message>
        <source>none</source>
        <translation>keine</translation>
    </message>
    <message>
        <source>%L1 of %L2</source>
        <translation>%L1 von %L2</translation>
    </message>
    <message>
        <source>Laying out the graph…</source>
        <translation>Der Graph wird angeordnet…</translation>
    </message>
    <message>
        <source>The layout took too long. Close groups, or show only a neighbourhood.</source>
        <translation>Das Anordnen hat zu lange gedauert. Schließen Sie Gruppen, oder zeigen Sie nur eine Nachbarschaft.</translation>
    </message>
    <message>
        <source>Try Again</source>
        <translation>Erneut versuchen</translation>
    </message>
</context>
<context>
    <name>stairwell::Histogram</name>
    <message>
        <source>%L1 to %L2: %L3</source>
        <translation>%L1 bis %L2: %L3</translation>
    </message>
</context>
<context>
    <name>stairwell::HistoryView</name>
    <message>
        <source>History</source>
        <translation>Verlauf</translation>
    </message>
    <message>
        <source>No history</source>
        <translation>Kein Verlauf</translation>
    </message>
    <message>
        <source>Nothing is selected</source>
        <translation>Nichts ist ausgewählt</translation>
    </message>
    <message>
        <source>Click a line, a node or a buffer to list the passes that touched it.</source>
        <translation>Klicken Sie auf eine Zeile, einen Knoten oder einen Puffer, um die Passes zu sehen, die ihn berührt haben.</translation>
    </message>
    <message>
        <source>Following it through the stages…</source>
        <translation>Wird durch die Stufen verfolgt …</translation>
    </message>
    <message>
        <source>The selected ops</source>
        <translation>Die gewählten Operationen</translation>
    </message>
    <message>
        <source>ops: %L1</source>
        <translation>Ops: %L1</translation>
    </message>
    <message>
        <source>lines: %L1</source>
        <translation>Zeilen: %L1</translation>
    </message>
    <message>
        <source>gone</source>
        <translation>entfernt</translation>
    </message>
    <message>
        <source>A guess: these dumps have no locations</source>
        <translation>Geraten: Diese Dumps haben keine Ortsangaben</translation>
    </message>
</context>
<context>
    <name>stairwell::HotCodeView</name>
    <message>
        <source>Hot Code</source>
        <translation>Heißer Code</translation>
    </message>
    <message>
        <source>Sample Hot Code</source>
        <translation>Heißen Code abtasten</translation>
    </message>
    <message>
        <source>Ctrl+Alt+H</source>
        <translation>Ctrl+Alt+H</translation>
    </message>
    <message>
        <source>Clear</source>
        <translation>Leeren</translation>
    </message>
    <message>
        <source>Sampling failed</source>
        <translation>Das Abtasten ist fehlgeschlagen</translation>
    </message>
    <message>
        <source>Inner loop of</source>
        <translation>Innere Schleife von</translation>
    </message>
    <message>
        <source>Bottleneck</source>
        <translation>Engpass</translation>
    </message>
    <message>
        <source>Share (%)</source>
        <translation>Anteil (%)</translation>
    </message>
    <message>
        <source>Instructions</source>
        <translation>Befehle</translation>
    </message>
    <message>
        <source>Cycles</source>
        <translation>Takte</translation>
    </message>
    <message>
        <source>Spills</source>
        <translation>Spills</translation>
    </message>
    <message>
        <source>Sampling…</source>
        <translation>Wird abgetastet…</translation>
    </message>
    <message>
        <source>%L1 samples  ·  %L2% in libraries  ·  cycles are llvm-mca&apos;s, for one iteration</source>
        <translation>%L1 Stichproben  ·  %L2 % in Bibliotheken  ·  Takte laut llvm-mca, je Durchlauf</translation>
    </message>
    <message>
        <source>No samples yet</source>
        <translation>Noch keine Stichproben</translation>
    </message>
    <message>
        <source>Sampling runs the model for a second, and colours the lines of every stage by their share of the time.</source>
        <translation>Das Abtasten führt das Modell eine Sekunde lang aus und färbt die Zeilen jeder Stufe nach ihrem Zeitanteil.</translation>
    </message>
</context>
<context>
    <name>stairwell::InputEditor</name>
    <message>
        <source>File</source>
        <translation>Datei</translation>
    </message>
    <message>
        <source>Typed values</source>
        <translation>Eingetippte Werte</translation>
    </message>
    <message>
        <source>Values from</source>
        <translation>Werte aus</translation>
    </message>
    <message>
        <source>Choose a File…</source>
        <translation>Datei wählen …</translation>
    </message>
    <message>
        <source>.npy, .npz, .pb, .csv, .png or .jpg</source>
        <translation>.npy, .npz, .pb, .csv, .png oder .jpg</translation>
    </message>
    <message>
        <source>[[1, 2], [3, 4]], or one value for all</source>
        <translation>[[1, 2], [3, 4]] oder ein Wert für alle</translation>
    </message>
    <message>
        <source>Choose an Input</source>
        <translation>Eingabe wählen</translation>
    </message>
    <message>
        <source>Tensors and images (*.npy *.npz *.pb *.csv *.tsv *.txt *.png *.jpg *.jpeg);;All files (*)</source>
        <translation>Tensoren und Bilder (*.npy *.npz *.pb *.csv *.tsv *.txt *.png *.jpg *.jpeg);;Alle Dateien (*)</translation>
    </message>
</context>
<context>
    <name>stairwell::Inspector</name>
    <message>
        <source>Nodes</source>
        <translation>Knoten</translation>
    </message>
    <message>
        <source>Name</source>
        <translation>Name</translation>
    </message>
    <message>
        <source>From</source>
        <translation>Von</translation>
    </message>
    <message>
        <source>Gives</source>
        <translation>Liefert</translation>
    </message>
    <message>
        <source>To</source>
        <translation>Nach</translation>
    </message>
    <message>
        <source>Attributes</source>
        <translation>Attribute</translation>
    </message>
    <message>
        <source>Type</source>
        <translation>Typ</translation>
    </message>
    <message>
        <source>Values</source>
        <translation>Werte</translation>
    </message>
    <message>
        <source>not available</source>
        <translation>nicht verfügbar</translation>
    </message>
    <message>
        <source>NaN or infinite</source>
        <translation>NaN oder unendlich</translation>
    </message>
    <message>
        <source>Value</source>
        <translation>Wert</translation>
    </message>
    <message>
        <source>Range</source>
        <translation>Bereich</translation>
    </message>
    <message>
        <source>%1 to %2</source>
        <translation>%1 bis %2</translation>
    </message>
    <message>
        <source>Mean</source>
        <translation>Mittel</translation>
    </message>
    <message>
        <source>Zeros</source>
        <translation>Nullen</translation>
    </message>
    <message>
        <source>%L1 of %L2</source>
        <translation>%L1 von %L2</translation>
    </message>
</context>
<context>
    <name>stairwell::Investigations</name>
    <message>
        <source>fails</source>
        <translation>schlägt fehl</translation>
    </message>
    <message>
        <source>Select a node, an op or a buffer to probe.</source>
        <translation>Wählen Sie einen Knoten, eine Operation oder einen Puffer zum Abgreifen.</translation>
    </message>
    <message>
        <source>Compiling with the probe…</source>
        <translation>Kompiliert mit dem Abgriff …</translation>
    </message>
    <message>
        <source>The probe prevented a fusion: %1 would otherwise have no tensor of its own.</source>
        <translation>Der Abgriff hat eine Fusion verhindert: %1 hätte sonst keinen eigenen Tensor.</translation>
    </message>
    <message>
        <source>Checking every node…</source>
        <translation>Jeder Knoten wird geprüft …</translation>
    </message>
    <message>
        <source>No node yields NaN or infinity.</source>
        <translation>Kein Knoten liefert NaN oder Unendlich.</translation>
    </message>
    <message>
        <source>Every node agrees with its reference values.</source>
        <translation>Jeder Knoten stimmt mit seinen Referenzwerten überein.</translation>
    </message>
    <message>
        <source>first bad node</source>
        <translation>erster falscher Knoten</translation>
    </message>
    <message>
        <source>The first bad node is %1: %2</source>
        <translation>Der erste falsche Knoten ist %1: %2</translation>
    </message>
    <message>
        <source>Bisecting the pipeline…</source>
        <translation>Die Pipeline wird halbiert …</translation>
    </message>
    <message>
        <source>No pass is to blame: the outputs agree with those of -O0.</source>
        <translation>Kein Pass ist schuld: Die Ausgaben stimmen mit denen von -O0 überein.</translation>
    </message>
    <message>
        <source>%1 (stage %2) is to blame: %3</source>
        <translation>%1 (Stufe %2) ist schuld: %3</translation>
    </message>
    <message>
        <source>The first node that differs: %1</source>
        <translation>Der erste abweichende Knoten: %1</translation>
    </message>
    <message>
        <source>Reducing…</source>
        <translation>Reduziert …</translation>
    </message>
    <message>
        <source>No pass is found to blame, but no way of compiling gives the expected outputs: %1</source>
        <translation>Kein schuldiger Pass gefunden, aber keine Art zu kompilieren ergibt die erwarteten Ausgaben: %1</translation>
    </message>
    <message>
        <source>The first wrong rewrite: %L1, %2</source>
        <translation>Die erste falsche Umformung: %L1, %2</translation>
    </message>
    <message>
        <source>right</source>
        <translation>richtig</translation>
    </message>
    <message>
        <source>off by %L1</source>
        <translation>um %L1 daneben</translation>
    </message>
    <message>
        <source>wrong</source>
        <translation>falsch</translation>
    </message>
    <message numerus="yes">
        <source>%n op(s) still show the fault:</source>
        <translation>
            <numerusform>%n Op zeigt den Fehler noch:</numerusform>
            <numerusform>%n Ops zeigen den Fehler noch:</numerusform>
        </translation>
    </message>
</context>
<context>
    <name>stairwell::IrView</name>
    <message>
        <source>&amp;Edit IR</source>
        <translation>IR b&amp;earbeiten</translation>
    </message>
    <message>
        <source>Ctrl+E</source>
        <translation>Ctrl+E</translation>
    </message>
    <message>
        <source>IR Side by Side</source>
        <translation>IR nebeneinander</translation>
    </message>
    <message>
        <source>Ctrl+\</source>
        <translation>Ctrl+\</translation>
    </message>
    <message>
        <source>Compare With…</source>
        <translation>Vergleichen mit …</translation>
    </message>
    <message>
        <source>Ctrl+D</source>
        <translation>Ctrl+D</translation>
    </message>
    <message>
        <source>Hide Unchanged Lines</source>
        <translation>Unveränderte Zeilen ausblenden</translation>
    </message>
    <message>
        <source>Ctrl+U</source>
        <translation>Ctrl+U</translation>
    </message>
    <message>
        <source>Wrap Long Lines</source>
        <translation>Lange Zeilen umbrechen</translation>
    </message>
    <message>
        <source>Alt+Z</source>
        <translation>Alt+Z</translation>
    </message>
    <message>
        <source>Larger Text</source>
        <translation>Größere Schrift</translation>
    </message>
    <message>
        <source>Ctrl+=</source>
        <translation>Ctrl+=</translation>
    </message>
    <message>
        <source>Smaller Text</source>
        <translation>Kleinere Schrift</translation>
    </message>
    <message>
        <source>Ctrl+-</source>
        <translation>Ctrl+-</translation>
    </message>
    <message>
        <source>Normal Text Size</source>
        <translation>Normale Schriftgröße</translation>
    </message>
    <message>
        <source>Ctrl+0</source>
        <translation>Ctrl+0</translation>
    </message>
    <message>
        <source>The stage before</source>
        <translation>Die Stufe davor</translation>
    </message>
    <message>
        <source>follows as you step</source>
        <translation>folgt beim Weiterschalten</translation>
    </message>
    <message>
        <source>Compare with</source>
        <translation>Vergleichen mit</translation>
    </message>
    <message>
        <source>IR</source>
        <translation>IR</translation>
    </message>
    <message>
        <source>Reading %1…</source>
        <translation>%1 wird gelesen …</translation>
    </message>
    <message>
        <source>There is no IR to show</source>
        <translation>Es gibt keine IR zu zeigen</translation>
    </message>
    <message>
        <source>This stage could not be printed</source>
        <translation>Diese Stufe ließ sich nicht ausgeben</translation>
    </message>
    <message>
        <source>Printing %1…</source>
        <translation>%1 wird ausgegeben …</translation>
    </message>
    <message>
        <source>After %1</source>
        <translation>Nach %1</translation>
    </message>
    <message>
        <source>+%L1</source>
        <translation>+%L1</translation>
    </message>
    <message>
        <source>no change</source>
        <translation>unverändert</translation>
    </message>
    <message>
        <source>not compared</source>
        <translation>nicht verglichen</translation>
    </message>
    <message>
        <source>comparing…</source>
        <translation>vergleicht …</translation>
    </message>
    <message>
        <source>−%L1</source>
        <translation>−%L1</translation>
    </message>
    <message>
        <source>Rewrite %L1 of %L2: %3</source>
        <translation>Umformung %L1 von %L2: %3</translation>
    </message>
    <message>
        <source>Select All Ops of This Kind</source>
        <translation>Alle Ops dieser Art auswählen</translation>
    </message>
    <message>
        <source>Ctrl+F2</source>
        <translation>Ctrl+F2</translation>
    </message>
    <message>
        <source>Set Attribute of Selected Ops…</source>
        <translation>Attribut der ausgewählten Ops setzen…</translation>
    </message>
    <message>
        <source>F2</source>
        <translation>F2</translation>
    </message>
    <message>
        <source>One Column When Narrow</source>
        <translation>Eine Spalte bei wenig Platz</translation>
    </message>
    <message>
        <source>Ctrl+Alt+\</source>
        <translation>Ctrl+Alt+\</translation>
    </message>
    <message>
        <source>Beside the File&apos;s Own Text</source>
        <translation>Neben dem Text der Datei</translation>
    </message>
    <message>
        <source>Ctrl+Shift+U</source>
        <translation>Ctrl+Shift+U</translation>
    </message>
    <message>
        <source>variant A</source>
        <translation>Variante A</translation>
    </message>
    <message>
        <source>What is in focus is not in this stage</source>
        <translation>Was im Fokus ist, kommt in dieser Stufe nicht vor</translation>
    </message>
    <message>
        <source>The file</source>
        <translation>Die Datei</translation>
    </message>
    <message>
        <source>Variant A: %1</source>
        <translation>Variante A: %1</translation>
    </message>
    <message>
        <source>Before this rewrite</source>
        <translation>Vor dieser Umformung</translation>
    </message>
    <message>
        <source>Before: %1</source>
        <translation>Vorher: %1</translation>
    </message>
    <message>
        <source>%1 against %2</source>
        <translation>%1 gegen %2</translation>
    </message>
</context>
<context>
    <name>stairwell::KernelChoice</name>
    <message>
        <source>Each call</source>
        <translation>Jeder Aufruf</translation>
    </message>
    <message>
        <source>By kernel</source>
        <translation>Nach Kernel</translation>
    </message>
    <message>
        <source>By op</source>
        <translation>Nach Op</translation>
    </message>
    <message>
        <source>By layer</source>
        <translation>Nach Schicht</translation>
    </message>
    <message>
        <source>Filter</source>
        <translation>Filter</translation>
    </message>
    <message>
        <source>Name</source>
        <translation>Name</translation>
    </message>
    <message>
        <source>Nodes</source>
        <translation>Knoten</translation>
    </message>
    <message>
        <source>Shapes</source>
        <translation>Formen</translation>
    </message>
</context>
<context>
    <name>stairwell::Languages</name>
    <message>
        <source>machine-translated</source>
        <translation>maschinell übersetzt</translation>
    </message>
    <message>
        <source>Language from the next start on</source>
        <translation>Sprache ab dem nächsten Start</translation>
    </message>
    <message>
        <source>The system&apos;s</source>
        <translation>Die des Systems</translation>
    </message>
    <message>
        <source>Stairwell will be in this language when you next start it.</source>
        <translation>Stairwell erscheint ab dem nächsten Start in dieser Sprache.</translation>
    </message>
</context>
<context>
    <name>stairwell::MainWindow</name>
    <message>
        <source>the plan cannot be read</source>
        <translation>der Plan lässt sich nicht lesen</translation>
    </message>
    <message>
        <source>Follow a model down to machine code, one pass at a time.</source>
        <translation>Verfolgen Sie ein Modell bis zum Maschinencode, Pass für Pass.</translation>
    </message>
    <message>
        <source>An ONNX model, MLIR, a log or folder of dumps, or a workspace.</source>
        <translation>Ein ONNX-Modell, MLIR, ein Protokoll oder Ordner mit Dumps oder ein Arbeitsbereich.</translation>
    </message>
    <message>
        <source>Show this stage. PASS#2 is a pass&apos;s second run.</source>
        <translation>Diese Stufe zeigen. PASS#2 ist der zweite Lauf eines Passes.</translation>
    </message>
    <message>
        <source>Select this ONNX node.</source>
        <translation>Diesen ONNX-Knoten auswählen.</translation>
    </message>
    <message>
        <source>Save the window once it is filled, and exit.</source>
        <translation>Das Fenster speichern, sobald es gefüllt ist, und beenden.</translation>
    </message>
    <message>
        <source>Load an MLIR pass plugin.</source>
        <translation>Ein MLIR-Pass-Plugin laden.</translation>
    </message>
    <message>
        <source>Load an MLIR dialect plugin.</source>
        <translation>Ein MLIR-Dialekt-Plugin laden.</translation>
    </message>
    <message>
        <source>Give at most one file.</source>
        <translation>Geben Sie höchstens eine Datei an.</translation>
    </message>
    <message>
        <source>&amp;Undo</source>
        <translation>&amp;Rückgängig</translation>
    </message>
    <message>
        <source>Ctrl+Z</source>
        <translation>Ctrl+Z</translation>
    </message>
    <message>
        <source>&amp;Redo</source>
        <translation>&amp;Wiederholen</translation>
    </message>
    <message>
        <source>Ctrl+Shift+Z</source>
        <translation>Ctrl+Shift+Z</translation>
    </message>
    <message>
        <source>&amp;Back</source>
        <translation>&amp;Zurück</translation>
    </message>
    <message>
        <source>Alt+Left</source>
        <translation>Alt+Left</translation>
    </message>
    <message>
        <source>&amp;Forward</source>
        <translation>&amp;Vorwärts</translation>
    </message>
    <message>
        <source>Alt+Right</source>
        <translation>Alt+Right</translation>
    </message>
    <message>
        <source>Select Nothing</source>
        <translation>Auswahl aufheben</translation>
    </message>
    <message>
        <source>Shift+Esc</source>
        <translation>Shift+Esc</translation>
    </message>
    <message>
        <source>&amp;Undo %1</source>
        <translation>&amp;Rückgängig: %1</translation>
    </message>
    <message>
        <source>&amp;Redo %1</source>
        <translation>&amp;Wiederholen: %1</translation>
    </message>
    <message>
        <source>&amp;Export…</source>
        <translation>&amp;Exportieren …</translation>
    </message>
    <message>
        <source>Ctrl+Shift+E</source>
        <translation>Ctrl+Shift+E</translation>
    </message>
    <message>
        <source>Wrote %1</source>
        <translation>%1 geschrieben</translation>
    </message>
    <message>
        <source>&amp;Quit</source>
        <translation>&amp;Beenden</translation>
    </message>
    <message>
        <source>Ctrl+Q</source>
        <translation>Ctrl+Q</translation>
    </message>
    <message>
        <source>&amp;Dark Theme</source>
        <translation>&amp;Dunkles Design</translation>
    </message>
    <message>
        <source>Ctrl+Shift+N</source>
        <translation>Ctrl+Shift+N</translation>
    </message>
    <message>
        <source>&amp;Language…</source>
        <translation>&amp;Sprache …</translation>
    </message>
    <message>
        <source>Ctrl+Shift+F1</source>
        <translation>Ctrl+Shift+F1</translation>
    </message>
    <message>
        <source>&amp;Commands…</source>
        <translation>&amp;Befehle …</translation>
    </message>
    <message>
        <source>Ctrl+Shift+P</source>
        <translation>Ctrl+Shift+P</translation>
    </message>
    <message>
        <source>&amp;About Stairwell</source>
        <translation>Ü&amp;ber Stairwell</translation>
    </message>
    <message>
        <source>Shift+F1</source>
        <translation>Shift+F1</translation>
    </message>
    <message>
        <source>About Stairwell</source>
        <translation>Über Stairwell</translation>
    </message>
    <message>
        <source>Stairwell %1

A workbench for an MLIR compiler of ONNX models.
Licensed under Apache-2.0.</source>
        <translation>Stairwell %1

Eine Werkbank für einen MLIR-Compiler für ONNX-Modelle.
Lizenziert unter Apache-2.0.

Die deutsche Fassung ist maschinell übersetzt.</translation>
    </message>
    <message>
        <source>Stairwell</source>
        <translation>Stairwell</translation>
    </message>
    <message>
        <source>%1[*] — Stairwell</source>
        <translation>%1[*] — Stairwell</translation>
    </message>
    <message>
        <source>There is no stage %1.</source>
        <translation>Es gibt keine Stufe %1.</translation>
    </message>
    <message>
        <source>&amp;File</source>
        <translation>&amp;Datei</translation>
    </message>
    <message>
        <source>&amp;Edit</source>
        <translation>&amp;Bearbeiten</translation>
    </message>
    <message>
        <source>&amp;View</source>
        <translation>&amp;Ansicht</translation>
    </message>
    <message>
        <source>&amp;Go</source>
        <translation>&amp;Gehe zu</translation>
    </message>
    <message>
        <source>&amp;Pipeline</source>
        <translation>&amp;Pipeline</translation>
    </message>
    <message>
        <source>Gr&amp;aph</source>
        <translation>G&amp;raph</translation>
    </message>
    <message>
        <source>&amp;Memory</source>
        <translation>&amp;Speicher</translation>
    </message>
    <message>
        <source>&amp;Run</source>
        <translation>A&amp;usführen</translation>
    </message>
    <message>
        <source>&amp;Help</source>
        <translation>&amp;Hilfe</translation>
    </message>
    <message>
        <source>Open &amp;Recent</source>
        <translation>&amp;Zuletzt geöffnet</translation>
    </message>
    <message>
        <source>None yet</source>
        <translation>Noch keine</translation>
    </message>
    <message>
        <source>Tools</source>
        <translation>Werkzeuge</translation>
    </message>
    <message>
        <source>%1: %2</source>
        <translation>%1: %2</translation>
    </message>
    <message>
        <source>Type a command</source>
        <translation>Befehl eingeben</translation>
    </message>
    <message>
        <source>its name should end in .png</source>
        <translation>der Name sollte auf .png enden</translation>
    </message>
    <message>
        <source>Cannot write %1: %2</source>
        <translation>%1 kann nicht geschrieben werden: %2</translation>
    </message>
    <message>
        <source>Show this rewrite of that pass.</source>
        <translation>Diese Umformung jenes Passes zeigen.</translation>
    </message>
    <message>
        <source>--rewrite needs --stage, and a number from 1.</source>
        <translation>--rewrite braucht --stage und eine Zahl ab 1.</translation>
    </message>
    <message>
        <source>Narrow every view to the kernel of this ONNX node.</source>
        <translation>Jede Ansicht auf den Kernel dieses ONNX-Knotens einengen.</translation>
    </message>
    <message>
        <source>--stage, --node and --focus need a file.</source>
        <translation>--stage, --node und --focus brauchen eine Datei.</translation>
    </message>
    <message>
        <source>Run passes in this program, which is like mlir-opt.</source>
        <translation>Passes in diesem Programm ausführen, das mlir-opt gleicht.</translation>
    </message>
    <message>
        <source>Its passes, in MLIR&apos;s pipeline syntax.</source>
        <translation>Seine Passes, in MLIRs Pipeline-Syntax.</translation>
    </message>
    <message>
        <source>There is no program %1.</source>
        <translation>Es gibt kein Programm %1.</translation>
    </message>
    <message>
        <source>--tool-pipeline needs --tool.</source>
        <translation>--tool-pipeline braucht --tool.</translation>
    </message>
</context>
<context>
    <name>stairwell::MemoryView</name>
    <message>
        <source>Memory</source>
        <translation>Speicher</translation>
    </message>
    <message>
        <source>Offsets as given</source>
        <translation>Offsets wie gegeben</translation>
    </message>
    <message>
        <source>Shows how a strategy would place these buffers. To compile with it, set the option of optimize-memory-pools.</source>
        <translation>Zeigt, wie eine Strategie diese Puffer legen würde. Um damit zu kompilieren, setzen Sie die Option von optimize-memory-pools.</translation>
    </message>
    <message>
        <source>nothing</source>
        <translation>nichts</translation>
    </message>
    <message>
        <source>Strategy to compare with</source>
        <translation>Strategie zum Vergleich</translation>
    </message>
    <message>
        <source>beside</source>
        <translation>neben</translation>
    </message>
    <message>
        <source>Go to the &amp;Peak</source>
        <translation>Zur S&amp;pitze</translation>
    </message>
    <message>
        <source>Ctrl+M</source>
        <translation>Ctrl+M</translation>
    </message>
    <message>
        <source>Show the &amp;Whole Pool</source>
        <translation>&amp;Ganzen Pool zeigen</translation>
    </message>
    <message>
        <source>Ctrl+Shift+M</source>
        <translation>Ctrl+Shift+M</translation>
    </message>
    <message>
        <source>&amp;Export Memory Plan…</source>
        <translation>Speicherplan &amp;exportieren …</translation>
    </message>
    <message>
        <source>Ctrl+Alt+M</source>
        <translation>Ctrl+Alt+M</translation>
    </message>
    <message>
        <source>Working out the plan…</source>
        <translation>Der Plan wird berechnet …</translation>
    </message>
    <message>
        <source>No intermediate buffers at this stage</source>
        <translation>Keine Zwischenpuffer in dieser Stufe</translation>
    </message>
    <message>
        <source>They appear once tensors have been lowered to loops.</source>
        <translation>Sie erscheinen, sobald Tensoren zu Schleifen geworden sind.</translation>
    </message>
    <message>
        <source>There is no plan to show</source>
        <translation>Es gibt keinen Plan zu zeigen</translation>
    </message>
    <message>
        <source>The pool after %1</source>
        <translation>Der Pool nach %1</translation>
    </message>
    <message>
        <source>Export Memory Plan</source>
        <translation>Speicherplan exportieren</translation>
    </message>
    <message>
        <source>SVG picture (*.svg)</source>
        <translation>SVG-Bild (*.svg)</translation>
    </message>
    <message>
        <source>PNG picture (*.png)</source>
        <translation>PNG-Bild (*.png)</translation>
    </message>
    <message>
        <source>Table of buffers (*.csv)</source>
        <translation>Puffertabelle (*.csv)</translation>
    </message>
    <message>
        <source>JSON (*.json)</source>
        <translation>JSON (*.json)</translation>
    </message>
    <message>
        <source>its name should end in .svg, .png, .csv or .json</source>
        <translation>der Name sollte auf .svg, .png, .csv oder .json enden</translation>
    </message>
    <message>
        <source>Cannot write %1: %2</source>
        <translation>%1 lässt sich nicht schreiben: %2</translation>
    </message>
    <message>
        <source>Frontier</source>
        <translation>Abwägung</translation>
    </message>
    <message>
        <source>Whole tensors</source>
        <translation>Ganze Tensoren</translation>
    </message>
    <message>
        <source>Measure the &amp;Frontier</source>
        <translation>A&amp;bwägung messen</translation>
    </message>
    <message>
        <source>Ctrl+Alt+P</source>
        <translation>Ctrl+Alt+P</translation>
    </message>
</context>
<context>
    <name>stairwell::NestChart</name>
    <message>
        <source>Loops</source>
        <translation>Schleifen</translation>
    </message>
    <message>
        <source>threads</source>
        <translation>Threads</translation>
    </message>
    <message>
        <source>%L1 lanes</source>
        <translation>%L1 Lanes</translation>
    </message>
    <message>
        <source>Touches</source>
        <translation>Berührt</translation>
    </message>
</context>
<context>
    <name>stairwell::PassView</name>
    <message>
        <source>Pass</source>
        <translation>Pass</translation>
    </message>
    <message>
        <source>It changed nothing here.</source>
        <translation>Er hat hier nichts geändert.</translation>
    </message>
</context>
<context>
    <name>stairwell::PatternBar</name>
    <message>
        <source>Match case</source>
        <translation>Groß- und Kleinschreibung</translation>
    </message>
    <message>
        <source>Regular expression</source>
        <translation>Regulärer Ausdruck</translation>
    </message>
</context>
<context>
    <name>stairwell::PipelineModel</name>
    <message>
        <source>failed</source>
        <translation>fehlgeschlagen</translation>
    </message>
    <message>
        <source>Pass</source>
        <translation>Pass</translation>
    </message>
    <message>
        <source>Ops</source>
        <translation>Ops</translation>
    </message>
    <message>
        <source>Time</source>
        <translation>Zeit</translation>
    </message>
    <message>
        <source>On</source>
        <translation>Auf</translation>
    </message>
    <message>
        <source>Outputs</source>
        <translation>Ausgaben</translation>
    </message>
</context>
<context>
    <name>stairwell::PipelineTextDialog</name>
    <message>
        <source>Options of %1</source>
        <translation>Optionen von %1</translation>
    </message>
    <message>
        <source>Pipeline</source>
        <translation>Pipeline</translation>
    </message>
    <message>
        <source>In MLIR&apos;s pipeline syntax:</source>
        <translation>In der Pipeline-Syntax von MLIR:</translation>
    </message>
    <message>
        <source>This pass has no options.</source>
        <translation>Dieser Pass hat keine Optionen.</translation>
    </message>
</context>
<context>
    <name>stairwell::PipelineView</name>
    <message>
        <source>Pipeline</source>
        <translation>Pipeline</translation>
    </message>
    <message>
        <source>&amp;Previous Stage</source>
        <translation>&amp;Vorige Stufe</translation>
    </message>
    <message>
        <source>Alt+Up</source>
        <translation>Alt+Up</translation>
    </message>
    <message>
        <source>&amp;Next Stage</source>
        <translation>&amp;Nächste Stufe</translation>
    </message>
    <message>
        <source>Alt+Down</source>
        <translation>Alt+Down</translation>
    </message>
    <message>
        <source>Previous Stage That Changed</source>
        <translation>Vorige geänderte Stufe</translation>
    </message>
    <message>
        <source>Alt+PgUp</source>
        <translation>Alt+PgUp</translation>
    </message>
    <message>
        <source>Next Stage That Changed</source>
        <translation>Nächste geänderte Stufe</translation>
    </message>
    <message>
        <source>Alt+PgDown</source>
        <translation>Alt+PgDown</translation>
    </message>
    <message>
        <source>First Stage</source>
        <translation>Erste Stufe</translation>
    </message>
    <message>
        <source>Alt+Home</source>
        <translation>Alt+Home</translation>
    </message>
    <message>
        <source>Last Stage</source>
        <translation>Letzte Stufe</translation>
    </message>
    <message>
        <source>Alt+End</source>
        <translation>Alt+End</translation>
    </message>
    <message>
        <source>Go to &amp;Stage…</source>
        <translation>Gehe zu &amp;Stufe …</translation>
    </message>
    <message>
        <source>Ctrl+P</source>
        <translation>Ctrl+P</translation>
    </message>
    <message>
        <source>Switch Pass Off or On</source>
        <translation>Pass aus- oder einschalten</translation>
    </message>
    <message>
        <source>Ctrl+/</source>
        <translation>Ctrl+/</translation>
    </message>
    <message>
        <source>&amp;Add Pass…</source>
        <translation>Pass &amp;hinzufügen …</translation>
    </message>
    <message>
        <source>Ctrl+N</source>
        <translation>Ctrl+N</translation>
    </message>
    <message>
        <source>&amp;Remove Pass</source>
        <translation>Pass &amp;entfernen</translation>
    </message>
    <message>
        <source>Ctrl+Shift+K</source>
        <translation>Ctrl+Shift+K</translation>
    </message>
    <message>
        <source>Move Pass Up</source>
        <translation>Pass nach oben</translation>
    </message>
    <message>
        <source>Ctrl+Shift+Up</source>
        <translation>Ctrl+Shift+Up</translation>
    </message>
    <message>
        <source>Move Pass Down</source>
        <translation>Pass nach unten</translation>
    </message>
    <message>
        <source>Ctrl+Shift+Down</source>
        <translation>Ctrl+Shift+Down</translation>
    </message>
    <message>
        <source>Pass &amp;Options…</source>
        <translation>Pass-&amp;Optionen …</translation>
    </message>
    <message>
        <source>Ctrl+I</source>
        <translation>Ctrl+I</translation>
    </message>
    <message>
        <source>Edit Pipeline as &amp;Text…</source>
        <translation>Pipeline als &amp;Text bearbeiten …</translation>
    </message>
    <message>
        <source>Ctrl+Shift+T</source>
        <translation>Ctrl+Shift+T</translation>
    </message>
    <message>
        <source>Go to stage</source>
        <translation>Gehe zu Stufe</translation>
    </message>
    <message>
        <source>Switch Pass</source>
        <translation>Pass umschalten</translation>
    </message>
    <message>
        <source>Move Pass</source>
        <translation>Pass verschieben</translation>
    </message>
    <message>
        <source>Remove Pass</source>
        <translation>Pass entfernen</translation>
    </message>
    <message>
        <source>Add a pass after the current one</source>
        <translation>Einen Pass nach dem aktuellen einfügen</translation>
    </message>
    <message>
        <source>Add Pass</source>
        <translation>Pass hinzufügen</translation>
    </message>
    <message>
        <source>Set Options</source>
        <translation>Optionen setzen</translation>
    </message>
    <message>
        <source>Edit Pipeline</source>
        <translation>Pipeline bearbeiten</translation>
    </message>
    <message>
        <source>&amp;Hide Idle Passes</source>
        <translation>&amp;Untätige Passes ausblenden</translation>
    </message>
    <message>
        <source>Ctrl+Shift+H</source>
        <translation>Ctrl+Shift+H</translation>
    </message>
</context>
<context>
    <name>stairwell::PlanCanvas</name>
    <message>
        <source>Buffers by address and lifetime</source>
        <translation>Puffer nach Adresse und Lebensdauer</translation>
    </message>
    <message>
        <source>The wheel zooms time; with Ctrl, or over the addresses, it zooms those.
Drag the chart to pan, and drag along the steps to move the cursor.
Double-click a buffer to zoom to it, or elsewhere to see all.</source>
        <translation>Das Mausrad zoomt die Zeit; mit Strg oder über den Adressen zoomt es diese.
Ziehen verschiebt das Diagramm, Ziehen entlang der Schritte den Cursor.
Ein Doppelklick auf einen Puffer zoomt zu ihm, daneben zeigt er alles.</translation>
    </message>
</context>
<context>
    <name>stairwell::PlanPanel</name>
    <message>
        <source>Buffer</source>
        <translation>Puffer</translation>
    </message>
    <message>
        <source>Bytes</source>
        <translation>Bytes</translation>
    </message>
    <message>
        <source>Offset</source>
        <translation>Offset</translation>
    </message>
    <message>
        <source>From</source>
        <translation>Von</translation>
    </message>
    <message>
        <source>To</source>
        <translation>Nach</translation>
    </message>
    <message>
        <source>Buffers (%L1)</source>
        <translation>Puffer (%L1)</translation>
    </message>
    <message>
        <source>Totals</source>
        <translation>Summen</translation>
    </message>
    <message>
        <source>Selected</source>
        <translation>Auswahl</translation>
    </message>
    <message>
        <source>Alive at step %1 (%L2)</source>
        <translation>Belegt in Schritt %1 (%L2)</translation>
    </message>
    <message>
        <source>Shape</source>
        <translation>Form</translation>
    </message>
</context>
<context>
    <name>stairwell::ProfileView</name>
    <message>
        <source>Profile</source>
        <translation>Profil</translation>
    </message>
    <message>
        <source>The profile failed</source>
        <translation>Das Profil ist fehlgeschlagen</translation>
    </message>
    <message>
        <source>Pro&amp;file</source>
        <translation>Pro&amp;filieren</translation>
    </message>
    <message>
        <source>F9</source>
        <translation>F9</translation>
    </message>
    <message>
        <source>Time each kernel, on the inputs that Run has</source>
        <translation>Jeden Kernel mit den Eingaben von „Ausführen“ messen</translation>
    </message>
    <message>
        <source>Stop Profiling</source>
        <translation>Profilieren anhalten</translation>
    </message>
    <message>
        <source>Shift+F9</source>
        <translation>Shift+F9</translation>
    </message>
    <message>
        <source>Export Chrome Trace…</source>
        <translation>Chrome-Trace exportieren …</translation>
    </message>
    <message>
        <source>Ctrl+F9</source>
        <translation>Ctrl+F9</translation>
    </message>
    <message>
        <source>Export Chrome Trace</source>
        <translation>Chrome-Trace exportieren</translation>
    </message>
    <message>
        <source>Trace (*.json)</source>
        <translation>Trace (*.json)</translation>
    </message>
    <message>
        <source>Order</source>
        <translation>Folge</translation>
    </message>
    <message>
        <source>Time (ms)</source>
        <translation>Zeit (ms)</translation>
    </message>
    <message>
        <source>Share (%)</source>
        <translation>Anteil (%)</translation>
    </message>
    <message>
        <source>GFLOP/s</source>
        <translation>GFLOP/s</translation>
    </message>
    <message>
        <source>Moved (MB)</source>
        <translation>Bewegt (MB)</translation>
    </message>
    <message>
        <source>GB/s</source>
        <translation>GB/s</translation>
    </message>
    <message>
        <source>Calls</source>
        <translation>Aufrufe</translation>
    </message>
    <message>
        <source>Profiling…</source>
        <translation>Profiliert …</translation>
    </message>
    <message>
        <source>No profile yet</source>
        <translation>Noch kein Profil</translation>
    </message>
    <message>
        <source>Profile compiles the model with a timer around each kernel, and runs it.</source>
        <translation>Das Profil kompiliert das Modell mit einer Uhr um jeden Kernel und führt es aus.</translation>
    </message>
    <message>
        <source>%L1 ms a run, the mean of %L2  ·  %L3 kernels  ·  %L4 GFLOP/s  ·  inputs %5</source>
        <translation>%L1 ms je Lauf, Mittel aus %L2  ·  %L3 Kernel  ·  %L4 GFLOP/s  ·  Eingaben %5</translation>
    </message>
    <message>
        <source>Rows: %L1  ·  calls: %L2  ·  %L3 ms  ·  %L4% of a run</source>
        <translation>Zeilen: %L1  ·  Aufrufe: %L2  ·  %L3 ms  ·  %L4 % eines Laufs</translation>
    </message>
    <message>
        <source>Before your change:</source>
        <translation>Vor Ihrer Änderung:</translation>
    </message>
</context>
<context>
    <name>stairwell::ReadingAids</name>
    <message>
        <source>&amp;Copy</source>
        <translation>&amp;Kopieren</translation>
    </message>
    <message>
        <source>Copy Whole Stage</source>
        <translation>Ganze Stufe kopieren</translation>
    </message>
    <message>
        <source>Ctrl+Shift+A</source>
        <translation>Ctrl+Shift+A</translation>
    </message>
    <message>
        <source>&amp;Find…</source>
        <translation>&amp;Suchen …</translation>
    </message>
    <message>
        <source>Find Next</source>
        <translation>Weitersuchen</translation>
    </message>
    <message>
        <source>F3</source>
        <translation>F3</translation>
    </message>
    <message>
        <source>Find Previous</source>
        <translation>Rückwärts suchen</translation>
    </message>
    <message>
        <source>Shift+F3</source>
        <translation>Shift+F3</translation>
    </message>
    <message>
        <source>Previous Change</source>
        <translation>Vorige Änderung</translation>
    </message>
    <message>
        <source>Shift+F8</source>
        <translation>Shift+F8</translation>
    </message>
    <message>
        <source>Next Change</source>
        <translation>Nächste Änderung</translation>
    </message>
    <message>
        <source>F8</source>
        <translation>F8</translation>
    </message>
    <message>
        <source>Go to &amp;Definition</source>
        <translation>Gehe zur &amp;Definition</translation>
    </message>
    <message>
        <source>F12</source>
        <translation>F12</translation>
    </message>
    <message>
        <source>Go to Next &amp;Use</source>
        <translation>Gehe zur nächsten Verwend&amp;ung</translation>
    </message>
    <message>
        <source>Shift+F12</source>
        <translation>Shift+F12</translation>
    </message>
    <message>
        <source>Go to F&amp;unction…</source>
        <translation>Gehe zu &amp;Funktion …</translation>
    </message>
    <message>
        <source>Ctrl+Shift+O</source>
        <translation>Ctrl+Shift+O</translation>
    </message>
    <message>
        <source>Go to &amp;Line…</source>
        <translation>Gehe zu Zei&amp;le …</translation>
    </message>
    <message>
        <source>Ctrl+L</source>
        <translation>Ctrl+L</translation>
    </message>
    <message>
        <source>Fold or Unfold Region</source>
        <translation>Region ein- oder ausklappen</translation>
    </message>
    <message>
        <source>Ctrl+[</source>
        <translation>Ctrl+[</translation>
    </message>
    <message>
        <source>Unfold All Regions</source>
        <translation>Alle Regionen ausklappen</translation>
    </message>
    <message>
        <source>Ctrl+]</source>
        <translation>Ctrl+]</translation>
    </message>
    <message>
        <source>Defined on line %1. Uses: %2</source>
        <translation>Definiert in Zeile %1. Verwendungen: %2</translation>
    </message>
    <message>
        <source>lines %1–%2</source>
        <translation>Zeilen %1–%2</translation>
    </message>
    <message>
        <source>Go to function</source>
        <translation>Gehe zu Funktion</translation>
    </message>
    <message>
        <source>Go to Line</source>
        <translation>Gehe zu Zeile</translation>
    </message>
    <message>
        <source>Line:</source>
        <translation>Zeile:</translation>
    </message>
    <message>
        <source>&amp;Replace…</source>
        <translation>&amp;Ersetzen…</translation>
    </message>
    <message>
        <source>Ctrl+H</source>
        <translation>Ctrl+H</translation>
    </message>
</context>
<context>
    <name>stairwell::RecipeControls</name>
    <message>
        <source>Use -O3, the Tuned Pipeline</source>
        <translation>-O3 verwenden, die optimierte Pipeline</translation>
    </message>
    <message>
        <source>Ctrl+Alt+3</source>
        <translation>Ctrl+Alt+3</translation>
    </message>
    <message>
        <source>Use -O0, Plain Loops</source>
        <translation>-O0 verwenden, einfache Schleifen</translation>
    </message>
    <message>
        <source>Ctrl+Alt+0</source>
        <translation>Ctrl+Alt+0</translation>
    </message>
    <message>
        <source>Ctrl+Alt+1</source>
        <translation>Ctrl+Alt+1</translation>
    </message>
    <message>
        <source>&amp;Sizes and Target…</source>
        <translation>&amp;Größen und Ziel …</translation>
    </message>
    <message>
        <source>Ctrl+T</source>
        <translation>Ctrl+T</translation>
    </message>
    <message>
        <source>Copy &amp;Command Line</source>
        <translation>&amp;Befehlszeile kopieren</translation>
    </message>
    <message>
        <source>Ctrl+Shift+C</source>
        <translation>Ctrl+Shift+C</translation>
    </message>
    <message>
        <source>The pipeline</source>
        <translation>Die Pipeline</translation>
    </message>
    <message>
        <source>The function to compile</source>
        <translation>Die zu kompilierende Funktion</translation>
    </message>
    <message>
        <source>Choose Pipeline</source>
        <translation>Pipeline wählen</translation>
    </message>
    <message>
        <source>Choose Function</source>
        <translation>Funktion wählen</translation>
    </message>
    <message>
        <source>Copied the command line.</source>
        <translation>Befehlszeile kopiert.</translation>
    </message>
    <message>
        <source>Sizes and target</source>
        <translation>Größen und Ziel</translation>
    </message>
    <message>
        <source>-O3  tuned</source>
        <translation>-O3  optimiert</translation>
    </message>
    <message>
        <source>-O0  plain loops</source>
        <translation>-O0  einfache Schleifen</translation>
    </message>
    <message>
        <source>RUN line</source>
        <translation>RUN-Zeile</translation>
    </message>
    <message>
        <source>Your pipeline</source>
        <translation>Ihre Pipeline</translation>
    </message>
    <message>
        <source>part %1</source>
        <translation>Teil %1</translation>
    </message>
    <message>
        <source>@%1 in part %2</source>
        <translation>@%1 in Teil %2</translation>
    </message>
    <message>
        <source>The whole file</source>
        <translation>Die ganze Datei</translation>
    </message>
    <message>
        <source>Use the File&apos;s RUN Line or Script</source>
        <translation>RUN-Zeile oder Skript der Datei verwenden</translation>
    </message>
    <message>
        <source>Transform script</source>
        <translation>Transform-Skript</translation>
    </message>
</context>
<context>
    <name>stairwell::Recorder</name>
    <message>
        <source>Record a Com&amp;piler…</source>
        <translation>Com&amp;piler aufzeichnen…</translation>
    </message>
    <message>
        <source>Ctrl+Alt+R</source>
        <translation>Ctrl+Alt+R</translation>
    </message>
    <message>
        <source>Record a Compiler</source>
        <translation>Compiler aufzeichnen</translation>
    </message>
    <message>
        <source>A compiler built on MLIR or LLVM, or a script that uses Triton or JAX. Its passes open as they arrive. No shell sees the command.</source>
        <translation>Ein Compiler auf Basis von MLIR oder LLVM, oder ein Skript mit Triton oder JAX. Seine Passes öffnen sich, sobald sie eintreffen. Keine Shell sieht den Befehl.</translation>
    </message>
    <message>
        <source>Record</source>
        <translation>Aufzeichnen</translation>
    </message>
    <message>
        <source>Command</source>
        <translation>Befehl</translation>
    </message>
    <message>
        <source>Run it in</source>
        <translation>Ausführen in</translation>
    </message>
    <message>
        <source>Keep the dumps in</source>
        <translation>Dumps ablegen in</translation>
    </message>
</context>
<context>
    <name>stairwell::ReplaceBar</name>
    <message>
        <source>Find</source>
        <translation>Suchen</translation>
    </message>
    <message>
        <source>Previous match</source>
        <translation>Voriger Treffer</translation>
    </message>
    <message>
        <source>Next match</source>
        <translation>Nächster Treffer</translation>
    </message>
    <message>
        <source>Replace with</source>
        <translation>Ersetzen durch</translation>
    </message>
    <message>
        <source>After a regular expression, \1 stands for its first group</source>
        <translation>Nach einem regulären Ausdruck steht \1 für dessen erste Gruppe</translation>
    </message>
    <message>
        <source>Replace</source>
        <translation>Ersetzen</translation>
    </message>
    <message>
        <source>Replace All</source>
        <translation>Alle ersetzen</translation>
    </message>
    <message>
        <source>Close</source>
        <translation>Schließen</translation>
    </message>
    <message>
        <source>No matches</source>
        <translation>Keine Treffer</translation>
    </message>
    <message>
        <source>Replaced: %L1</source>
        <translation>Ersetzt: %L1</translation>
    </message>
</context>
<context>
    <name>stairwell::RewriteBar</name>
    <message>
        <source>Pattern, op or node</source>
        <translation>Muster, Op oder Knoten</translation>
    </message>
    <message>
        <source>There is no further such rewrite.</source>
        <translation>Es gibt keine weitere solche Umformung.</translation>
    </message>
    <message>
        <source>Open or Close the Pass</source>
        <translation>Pass auf- oder zuklappen</translation>
    </message>
    <message>
        <source>Alt+Return</source>
        <translation>Alt+Return</translation>
    </message>
    <message>
        <source>Previous Rewrite</source>
        <translation>Vorige Umformung</translation>
    </message>
    <message>
        <source>Alt+Shift+Up</source>
        <translation>Alt+Shift+Up</translation>
    </message>
    <message>
        <source>Next Rewrite</source>
        <translation>Nächste Umformung</translation>
    </message>
    <message>
        <source>Alt+Shift+Down</source>
        <translation>Alt+Shift+Down</translation>
    </message>
    <message>
        <source>Previous Rewrite of the Selection</source>
        <translation>Vorige Umformung der Auswahl</translation>
    </message>
    <message>
        <source>Alt+Shift+PgUp</source>
        <translation>Alt+Shift+PgUp</translation>
    </message>
    <message>
        <source>Next Rewrite of the Selection</source>
        <translation>Nächste Umformung der Auswahl</translation>
    </message>
    <message>
        <source>Alt+Shift+PgDown</source>
        <translation>Alt+Shift+PgDown</translation>
    </message>
    <message>
        <source>Replaying the pass…</source>
        <translation>Der Pass wird wiederholt…</translation>
    </message>
    <message>
        <source>All patterns (%L1)</source>
        <translation>Alle Muster (%L1)</translation>
    </message>
    <message>
        <source>%1 (%L2)</source>
        <translation>%1 (%L2)</translation>
    </message>
</context>
<context>
    <name>stairwell::Roofline</name>
    <message>
        <source>Roofline</source>
        <translation>Roofline</translation>
    </message>
    <message>
        <source>GFLOP/s, over operations per byte</source>
        <translation>GFLOP/s über Operationen je Byte</translation>
    </message>
    <message>
        <source>%1  %L2 GB/s</source>
        <translation>%1  %L2 GB/s</translation>
    </message>
    <message>
        <source>%L1 GFLOP/s</source>
        <translation>%L1 GFLOP/s</translation>
    </message>
</context>
<context>
    <name>stairwell::RooflineView</name>
    <message>
        <source>Roofline</source>
        <translation>Roofline</translation>
    </message>
    <message>
        <source>Profile</source>
        <translation>Profil</translation>
    </message>
    <message>
        <source>Measure the Roofs Again</source>
        <translation>Grenzen neu messen</translation>
    </message>
    <message>
        <source>Ctrl+Shift+F9</source>
        <translation>Ctrl+Shift+F9</translation>
    </message>
    <message>
        <source>The profile failed</source>
        <translation>Das Profil ist fehlgeschlagen</translation>
    </message>
    <message>
        <source>Kernel</source>
        <translation>Kernel</translation>
    </message>
    <message>
        <source>Nodes</source>
        <translation>Knoten</translation>
    </message>
    <message>
        <source>Roof</source>
        <translation>Grenze</translation>
    </message>
    <message>
        <source>Reached (%)</source>
        <translation>Erreicht (%)</translation>
    </message>
    <message>
        <source>Spare (ms)</source>
        <translation>Reserve (ms)</translation>
    </message>
    <message>
        <source>Profiling…</source>
        <translation>Profil wird erstellt…</translation>
    </message>
    <message>
        <source>No profile yet</source>
        <translation>Noch kein Profil</translation>
    </message>
    <message>
        <source>A profile shows how far each kernel is from what this machine can do.</source>
        <translation>Ein Profil zeigt, wie weit jeder Kernel von den Grenzen dieses Rechners entfernt ist.</translation>
    </message>
</context>
<context>
    <name>stairwell::RunController</name>
    <message>
        <source>Compile for the Inputs</source>
        <translation>Für die Eingaben kompilieren</translation>
    </message>
    <message>
        <source>Waiting for the pipeline…</source>
        <translation>Wartet auf die Pipeline …</translation>
    </message>
    <message>
        <source>The pipeline did not finish, so there is nothing to run.</source>
        <translation>Die Pipeline wurde nicht beendet, daher gibt es nichts auszuführen.</translation>
    </message>
    <message>
        <source>This stage is still being compiled.</source>
        <translation>Diese Stufe wird noch kompiliert.</translation>
    </message>
    <message>
        <source>Running…</source>
        <translation>Läuft …</translation>
    </message>
    <message>
        <source>%1 ms, median of %L2</source>
        <translation>%1 ms, Median aus %L2</translation>
    </message>
    <message>
        <source>%1 ms</source>
        <translation>%1 ms</translation>
    </message>
    <message>
        <source>finished as at -O0</source>
        <translation>wie bei -O0 beendet</translation>
    </message>
    <message>
        <source>Cancelled.</source>
        <translation>Abgebrochen.</translation>
    </message>
</context>
<context>
    <name>stairwell::RunSettingsDialog</name>
    <message>
        <source>Run Settings</source>
        <translation>Einstellungen zum Ausführen</translation>
    </message>
    <message>
        <source>Timing and comparison</source>
        <translation>Zeitmessung und Vergleich</translation>
    </message>
    <message>
        <source>Timed runs</source>
        <translation>Gemessene Läufe</translation>
    </message>
    <message>
        <source>Relative tolerance</source>
        <translation>Relative Toleranz</translation>
    </message>
    <message>
        <source>Absolute tolerance</source>
        <translation>Absolute Toleranz</translation>
    </message>
    <message>
        <source>Random values</source>
        <translation>Zufallswerte</translation>
    </message>
    <message>
        <source>Seed</source>
        <translation>Startwert</translation>
    </message>
    <message>
        <source>Range</source>
        <translation>Bereich</translation>
    </message>
    <message>
        <source>-1 1, or 0 1 for integers</source>
        <translation>-1 1, für Ganzzahlen 0 1</translation>
    </message>
    <message>
        <source>Images</source>
        <translation>Bilder</translation>
    </message>
    <message>
        <source>Size</source>
        <translation>Größe</translation>
    </message>
    <message>
        <source>Scale and crop</source>
        <translation>Skalieren und zuschneiden</translation>
    </message>
    <message>
        <source>Stretch</source>
        <translation>Strecken</translation>
    </message>
    <message>
        <source>Keep</source>
        <translation>Beibehalten</translation>
    </message>
    <message>
        <source>Layout</source>
        <translation>Layout</translation>
    </message>
    <message>
        <source>From the input&apos;s shape</source>
        <translation>Nach der Form der Eingabe</translation>
    </message>
    <message>
        <source>Channels</source>
        <translation>Kanäle</translation>
    </message>
    <message>
        <source>Multiply by</source>
        <translation>Multiplizieren mit</translation>
    </message>
    <message>
        <source>1/255, or 1 for integers</source>
        <translation>1/255, für Ganzzahlen 1</translation>
    </message>
    <message>
        <source>Subtract</source>
        <translation>Subtrahieren</translation>
    </message>
    <message>
        <source>ImageNet: 0.485 0.456 0.406</source>
        <translation>ImageNet: 0.485 0.456 0.406</translation>
    </message>
    <message>
        <source>Divide by</source>
        <translation>Dividieren durch</translation>
    </message>
    <message>
        <source>ImageNet: 0.229 0.224 0.225</source>
        <translation>ImageNet: 0.229 0.224 0.225</translation>
    </message>
    <message>
        <source>%1: “%2” is not a number. Write decimals with a point, and part numbers with spaces.</source>
        <translation>%1: „%2“ ist keine Zahl. Schreiben Sie Dezimalzahlen mit Punkt und trennen Sie Zahlen mit Leerzeichen.</translation>
    </message>
    <message numerus="yes">
        <source>%1 cannot take %n number(s).</source>
        <translation>
            <numerusform>%1 kann nicht %n Zahl annehmen.</numerusform>
            <numerusform>%1 kann nicht %n Zahlen annehmen.</numerusform>
        </translation>
    </message>
    <message>
        <source>A tolerance cannot be negative.</source>
        <translation>Eine Toleranz kann nicht negativ sein.</translation>
    </message>
</context>
<context>
    <name>stairwell::RunToolBar</name>
    <message>
        <source>Run</source>
        <translation>Ausführen</translation>
    </message>
    <message>
        <source>Run This Stage</source>
        <translation>Diese Stufe ausführen</translation>
    </message>
    <message>
        <source>Stop the Run</source>
        <translation>Lauf anhalten</translation>
    </message>
    <message>
        <source>Where inputs come from, unless one is given its own values</source>
        <translation>Woher Eingaben kommen, die keine eigenen Werte haben</translation>
    </message>
    <message>
        <source>Run Settings…</source>
        <translation>Einstellungen zum Ausführen …</translation>
    </message>
    <message>
        <source>Compare Outputs with Files…</source>
        <translation>Ausgaben mit Dateien vergleichen …</translation>
    </message>
    <message>
        <source>Choose the Expected Outputs</source>
        <translation>Erwartete Ausgaben wählen</translation>
    </message>
    <message>
        <source>Tensors (*.npy *.npz *.pb *.csv)</source>
        <translation>Tensoren (*.npy *.npz *.pb *.csv)</translation>
    </message>
    <message>
        <source>Load Labels…</source>
        <translation>Bezeichnungen laden …</translation>
    </message>
    <message>
        <source>Choose a File with One Label on Each Line</source>
        <translation>Datei mit einer Bezeichnung je Zeile wählen</translation>
    </message>
    <message>
        <source>Save the Tensor…</source>
        <translation>Tensor speichern …</translation>
    </message>
    <message>
        <source>Save the Tensor</source>
        <translation>Tensor speichern</translation>
    </message>
    <message>
        <source>NumPy (*.npy)</source>
        <translation>NumPy (*.npy)</translation>
    </message>
    <message>
        <source>ONNX tensor (*.pb)</source>
        <translation>ONNX-Tensor (*.pb)</translation>
    </message>
    <message>
        <source>CSV (*.csv)</source>
        <translation>CSV (*.csv)</translation>
    </message>
    <message>
        <source>Probe the Selected Tensor</source>
        <translation>Gewählten Tensor abgreifen</translation>
    </message>
    <message>
        <source>Probe</source>
        <translation>Abgreifen</translation>
    </message>
    <message>
        <source>Find the First NaN or Infinity</source>
        <translation>Erstes NaN oder Unendlich finden</translation>
    </message>
    <message>
        <source>First NaN</source>
        <translation>Erstes NaN</translation>
    </message>
    <message>
        <source>Compare Nodes with Reference Values…</source>
        <translation>Knoten mit Referenzwerten vergleichen …</translation>
    </message>
    <message>
        <source>Choose the Reference Values</source>
        <translation>Referenzwerte wählen</translation>
    </message>
    <message>
        <source>Tensors by name (*.npz)</source>
        <translation>Tensoren nach Namen (*.npz)</translation>
    </message>
    <message>
        <source>Find the Pass to Blame</source>
        <translation>Den schuldigen Pass finden</translation>
    </message>
    <message>
        <source>Blame</source>
        <translation>Ursache</translation>
    </message>
    <message>
        <source>Reduce to a Small Reproducer…</source>
        <translation>Auf ein kleines Beispiel reduzieren …</translation>
    </message>
    <message>
        <source>Choose a Folder for the Reproducer</source>
        <translation>Ordner für das Beispiel wählen</translation>
    </message>
    <message>
        <source>Random values</source>
        <translation>Zufallswerte</translation>
    </message>
    <message>
        <source>Test-data folder…</source>
        <translation>Testdatenordner …</translation>
    </message>
    <message>
        <source>Choose an ONNX Test-Data Folder</source>
        <translation>ONNX-Testdatenordner wählen</translation>
    </message>
</context>
<context>
    <name>stairwell::RunView</name>
    <message>
        <source>Run</source>
        <translation>Ausführen</translation>
    </message>
    <message>
        <source>Reduce…</source>
        <translation>Reduzieren …</translation>
    </message>
    <message>
        <source>Copy the Command</source>
        <translation>Befehl kopieren</translation>
    </message>
    <message>
        <source>The pipeline has changed since this run.</source>
        <translation>Die Pipeline wurde seit diesem Lauf geändert.</translation>
    </message>
    <message>
        <source>Nothing to run</source>
        <translation>Nichts auszuführen</translation>
    </message>
    <message>
        <source>Random values</source>
        <translation>Zufallswerte</translation>
    </message>
    <message>
        <source>typed</source>
        <translation>eingetippt</translation>
    </message>
    <message>
        <source>No values yet</source>
        <translation>Noch keine Werte</translation>
    </message>
    <message>
        <source>Press F5 to run the model.</source>
        <translation>F5 führt das Modell aus.</translation>
    </message>
    <message>
        <source>%1: %2</source>
        <translation>%1: %2</translation>
    </message>
    <message numerus="yes">
        <source>%1 has %n label(s), but no output has an axis of that size.</source>
        <translation>
            <numerusform>%1 enthält %n Bezeichnung, aber keine Ausgabe hat eine Achse dieser Größe.</numerusform>
            <numerusform>%1 enthält %n Bezeichnungen, aber keine Ausgabe hat eine Achse dieser Größe.</numerusform>
        </translation>
    </message>
    <message>
        <source>What the program printed</source>
        <translation>Was das Programm ausgegeben hat</translation>
    </message>
    <message>
        <source>Another compiler&apos;s IR</source>
        <translation>IR eines anderen Compilers</translation>
    </message>
    <message>
        <source>A stage that is all in upstream dialects can be run: press Ctrl+F5.</source>
        <translation>Eine Stufe, die nur Upstream-Dialekte enthält, lässt sich mit Strg+F5 ausführen.</translation>
    </message>
</context>
<context>
    <name>stairwell::ScheduleForm</name>
    <message>
        <source>off</source>
        <translation>aus</translation>
    </message>
    <message>
        <source>Whether what reads the result of %1 may join its kernel</source>
        <translation>Ob das, was das Ergebnis von %1 liest, in dessen Kernel aufgehen darf</translation>
    </message>
    <message>
        <source>Fuse after</source>
        <translation>Fusion nach</translation>
    </message>
</context>
<context>
    <name>stairwell::ScheduleView</name>
    <message>
        <source>Schedule</source>
        <translation>Schedule</translation>
    </message>
    <message>
        <source>Kernel</source>
        <translation>Kernel</translation>
    </message>
    <message>
        <source>Reset</source>
        <translation>Zurücksetzen</translation>
    </message>
    <message>
        <source>Leave this kernel&apos;s schedule to the cost model</source>
        <translation>Den Schedule dieses Kernels dem Kostenmodell überlassen</translation>
    </message>
    <message>
        <source>No schedules</source>
        <translation>Keine Schedules</translation>
    </message>
    <message>
        <source>Listing the kernels…</source>
        <translation>Kernel werden aufgelistet…</translation>
    </message>
    <message>
        <source>Kernels get their schedules from the pass choose-schedules, at -O3.</source>
        <translation>Kernel erhalten ihren Schedule vom Pass choose-schedules, bei -O3.</translation>
    </message>
    <message>
        <source>Stop tuning before you change a schedule.</source>
        <translation>Halten Sie das Tuning an, bevor Sie einen Schedule ändern.</translation>
    </message>
    <message>
        <source>Compiling, checking and timing this kernel…</source>
        <translation>Dieser Kernel wird kompiliert, geprüft und gemessen…</translation>
    </message>
    <message>
        <source>%L1 ms alone  ·  %L2 ± %L3 of the default&apos;s time  ·  agrees with the default schedule within %L4</source>
        <translation>%L1 ms allein  ·  %L2 ± %L3 der Zeit der Vorgabe  ·  stimmt bis auf %L4 mit der Vorgabe überein</translation>
    </message>
    <message>
        <source>%L1 ms alone  ·  %L2 ± %L3 of the default&apos;s time  ·  agrees with plain loops within %L4</source>
        <translation>%L1 ms allein  ·  %L2 ± %L3 der Zeit der Vorgabe  ·  stimmt bis auf %L4 mit einfachen Schleifen überein</translation>
    </message>
    <message>
        <source>Change Schedule</source>
        <translation>Schedule ändern</translation>
    </message>
    <message>
        <source>Allow Fusion</source>
        <translation>Fusion erlauben</translation>
    </message>
    <message>
        <source>Forbid Fusion</source>
        <translation>Fusion verbieten</translation>
    </message>
    <message>
        <source>Time</source>
        <translation>Messen</translation>
    </message>
    <message>
        <source>Compile, check and time this kernel alone</source>
        <translation>Diesen Kernel allein kompilieren, prüfen und messen</translation>
    </message>
</context>
<context>
    <name>stairwell::SearchView</name>
    <message>
        <source>Find in all stages</source>
        <translation>In allen Stufen suchen</translation>
    </message>
    <message>
        <source>Search</source>
        <translation>Suche</translation>
    </message>
    <message>
        <source>Stage</source>
        <translation>Stufe</translation>
    </message>
    <message>
        <source>Matches</source>
        <translation>Treffer</translation>
    </message>
    <message>
        <source>First match</source>
        <translation>Erster Treffer</translation>
    </message>
    <message>
        <source>The search failed</source>
        <translation>Die Suche ist fehlgeschlagen</translation>
    </message>
    <message>
        <source>No stage has it</source>
        <translation>In keiner Stufe enthalten</translation>
    </message>
    <message>
        <source>Where does it first appear?</source>
        <translation>Wo taucht es zuerst auf?</translation>
    </message>
    <message>
        <source>Type an op, a type or a name, and press Enter.</source>
        <translation>Geben Sie eine Operation, einen Typ oder einen Namen ein und drücken Sie die Eingabetaste.</translation>
    </message>
    <message>
        <source>Searching…</source>
        <translation>Sucht …</translation>
    </message>
    <message>
        <source>First in %1, last in %2</source>
        <translation>Zuerst in %1, zuletzt in %2</translation>
    </message>
    <message>
        <source>Change</source>
        <translation>Änderung</translation>
    </message>
</context>
<context>
    <name>stairwell::SliceControls</name>
    <message>
        <source>Axis %1</source>
        <translation>Achse %1</translation>
    </message>
    <message>
        <source>Rows</source>
        <translation>Zeilen</translation>
    </message>
    <message>
        <source>Columns</source>
        <translation>Spalten</translation>
    </message>
    <message>
        <source>The axis that runs along them</source>
        <translation>Die Achse, die an ihnen entlangläuft</translation>
    </message>
</context>
<context>
    <name>stairwell::StartPage</name>
    <message>
        <source>Open a File…</source>
        <translation>Datei öffnen …</translation>
    </message>
    <message>
        <source>Stairwell</source>
        <translation>Stairwell</translation>
    </message>
    <message>
        <source>Follow a model down to machine code, one pass at a time.</source>
        <translation>Verfolgen Sie ein Modell bis zum Maschinencode, Pass für Pass.</translation>
    </message>
    <message>
        <source>Digit classifier</source>
        <translation>Ziffernerkennung</translation>
    </message>
    <message>
        <source>A small trained network with inputs to run it on. A good place to start.</source>
        <translation>Ein kleines trainiertes Netz mit passenden Eingaben. Ein guter Anfang.</translation>
    </message>
    <message>
        <source>Residual network</source>
        <translation>Residualnetz</translation>
    </message>
    <message>
        <source>Three residual blocks, whose memory pool shows how buffers are reused.</source>
        <translation>Drei Residualblöcke, deren Speicherpool zeigt, wie Puffer wiederverwendet werden.</translation>
    </message>
    <message>
        <source>Attention layer</source>
        <translation>Attention-Schicht</translation>
    </message>
    <message>
        <source>A transformer encoder layer with a dynamic batch and length.</source>
        <translation>Eine Transformer-Encoder-Schicht mit dynamischer Batchgröße und Länge.</translation>
    </message>
    <message>
        <source>Recent</source>
        <translation>Zuletzt geöffnet</translation>
    </message>
    <message>
        <source>Samples</source>
        <translation>Beispiele</translation>
    </message>
    <message>
        <source>You can also drop an ONNX model, an MLIR file, a log of pass dumps or a workspace here.</source>
        <translation>Sie können auch ein ONNX-Modell, eine MLIR-Datei, ein Protokoll mit Pass-Dumps oder einen Arbeitsbereich hierher ziehen.</translation>
    </message>
    <message>
        <source>JAX program</source>
        <translation>JAX-Programm</translation>
    </message>
    <message>
        <source>A router that picks two experts for each token, as JAX prints it in StableHLO.</source>
        <translation>Ein Router, der je Token zwei Experten wählt, wie JAX ihn in StableHLO ausgibt.</translation>
    </message>
    <message>
        <source>linalg with a transform script</source>
        <translation>linalg mit Transform-Skript</translation>
    </message>
    <message>
        <source>A product that prints its result, and a script that tiles it, op by op.</source>
        <translation>Ein Produkt, das sein Ergebnis ausgibt, und ein Skript, das es Op für Op kachelt.</translation>
    </message>
    <message>
        <source>TOSA filter</source>
        <translation>TOSA-Filter</translation>
    </message>
    <message>
        <source>An integer convolution that finds the edges in a picture of unsigned bytes.</source>
        <translation>Eine ganzzahlige Faltung, die Kanten in einem Bild aus vorzeichenlosen Bytes findet.</translation>
    </message>
</context>
<context>
    <name>stairwell::Summary</name>
    <message>
        <source>the same</source>
        <translation>gleich</translation>
    </message>
    <message>
        <source>in another order</source>
        <translation>in anderer Reihenfolge</translation>
    </message>
    <message>
        <source>%L1 ms</source>
        <translation>%L1 ms</translation>
    </message>
    <message>
        <source>within noise (± %L1%)</source>
        <translation>im Rauschen (± %L1 %)</translation>
    </message>
    <message>
        <source>%L1 times slower ± %L2</source>
        <translation>%L1-mal langsamer ± %L2</translation>
    </message>
    <message>
        <source>%L1% faster ± %L2</source>
        <translation>%L1 % schneller ± %L2</translation>
    </message>
    <message>
        <source>%L1% slower ± %L2</source>
        <translation>%L1 % langsamer ± %L2</translation>
    </message>
    <message>
        <source>Own pipeline</source>
        <translation>Eigene Pipeline</translation>
    </message>
    <message>
        <source>B against A</source>
        <translation>B gegen A</translation>
    </message>
    <message>
        <source>Run time</source>
        <translation>Laufzeit</translation>
    </message>
    <message>
        <source>not timed by turns</source>
        <translation>nicht abwechselnd gemessen</translation>
    </message>
    <message>
        <source>Memory pool</source>
        <translation>Speicherpool</translation>
    </message>
    <message>
        <source>Passes</source>
        <translation>Passes</translation>
    </message>
    <message>
        <source>Instructions</source>
        <translation>Befehle</translation>
    </message>
    <message>
        <source>Compile time</source>
        <translation>Kompilierzeit</translation>
    </message>
    <message>
        <source>%L1 times as large</source>
        <translation>%L1-mal so groß</translation>
    </message>
    <message>
        <source>%L1% smaller</source>
        <translation>%L1 % kleiner</translation>
    </message>
    <message>
        <source>%L1% larger</source>
        <translation>%L1 % größer</translation>
    </message>
    <message>
        <source>Outputs</source>
        <translation>Ausgaben</translation>
    </message>
    <message>
        <source>from different inputs</source>
        <translation>aus verschiedenen Eingaben</translation>
    </message>
    <message>
        <source>agrees to %L1</source>
        <translation>stimmt bis auf %L1</translation>
    </message>
    <message>
        <source>Output “%1”</source>
        <translation>Ausgabe „%1“</translation>
    </message>
</context>
<context>
    <name>stairwell::TargetDialog</name>
    <message>
        <source>this machine&apos;s</source>
        <translation>wie dieser Rechner</translation>
    </message>
    <message>
        <source>threads: %1</source>
        <translation>Threads: %1</translation>
    </message>
    <message>
        <source>Sizes and Target</source>
        <translation>Größen und Ziel</translation>
    </message>
    <message>
        <source>Sizes</source>
        <translation>Größen</translation>
    </message>
    <message>
        <source>Target</source>
        <translation>Ziel</translation>
    </message>
    <message>
        <source>&amp;Threads</source>
        <translation>&amp;Threads</translation>
    </message>
    <message>
        <source>all cores</source>
        <translation>alle Kerne</translation>
    </message>
    <message>
        <source>&amp;CPU</source>
        <translation>&amp;CPU</translation>
    </message>
    <message>
        <source>T&amp;riple</source>
        <translation>T&amp;ripel</translation>
    </message>
    <message>
        <source>dynamic</source>
        <translation>dynamisch</translation>
    </message>
    <message>
        <source>Shape of %1</source>
        <translation>Form von %1</translation>
    </message>
    <message>
        <source>Every size of this model&apos;s inputs is fixed.</source>
        <translation>Alle Größen der Eingaben dieses Modells sind fest.</translation>
    </message>
    <message>
        <source>Write a shape as whole numbers, such as 1x3x224x224.</source>
        <translation>Schreiben Sie eine Form als ganze Zahlen, etwa 1x3x224x224.</translation>
    </message>
    <message>
        <source>Set Sizes and Target</source>
        <translation>Größen und Ziel setzen</translation>
    </message>
    <message>
        <source>constants: %1</source>
        <translation>Konstanten: %1</translation>
    </message>
    <message>
        <source>schedules: %1</source>
        <translation>Schedules: %1</translation>
    </message>
    <message>
        <source>pool within %1</source>
        <translation>Pool höchstens %1</translation>
    </message>
    <message>
        <source>none, or such as 1.5MB</source>
        <translation>keines, oder etwa 1.5MB</translation>
    </message>
    <message>
        <source>&amp;Memory budget</source>
        <translation>Speicher&amp;budget</translation>
    </message>
    <message>
        <source>Write a budget in bytes, or as 1.5MB or 512KiB.</source>
        <translation>Geben Sie das Budget in Bytes an, oder wie 1.5MB oder 512KiB.</translation>
    </message>
</context>
<context>
    <name>stairwell::TensorList</name>
    <message>
        <source>Tensor</source>
        <translation>Tensor</translation>
    </message>
    <message>
        <source>Type</source>
        <translation>Typ</translation>
    </message>
    <message>
        <source>✓ agrees</source>
        <translation>✓ stimmt</translation>
    </message>
    <message>
        <source>✗ differs</source>
        <translation>✗ weicht ab</translation>
    </message>
    <message>
        <source>probe</source>
        <translation>Abgriff</translation>
    </message>
    <message>
        <source>input</source>
        <translation>Eingabe</translation>
    </message>
    <message>
        <source>output</source>
        <translation>Ausgabe</translation>
    </message>
</context>
<context>
    <name>stairwell::TensorPane</name>
    <message>
        <source>RGB</source>
        <translation>RGB</translation>
    </message>
    <message>
        <source>Values</source>
        <translation>Werte</translation>
    </message>
    <message>
        <source>Image</source>
        <translation>Bild</translation>
    </message>
    <message>
        <source>Histogram</source>
        <translation>Histogramm</translation>
    </message>
    <message>
        <source>Largest</source>
        <translation>Größte</translation>
    </message>
    <message>
        <source>Position</source>
        <translation>Position</translation>
    </message>
    <message>
        <source>Label</source>
        <translation>Bezeichnung</translation>
    </message>
    <message>
        <source>Value</source>
        <translation>Wert</translation>
    </message>
    <message>
        <source>%L1 values</source>
        <translation>%L1 Werte</translation>
    </message>
    <message>
        <source>%L1 NaN</source>
        <translation>%L1 NaN</translation>
    </message>
    <message>
        <source>%L1 infinite</source>
        <translation>%L1 unendlich</translation>
    </message>
    <message>
        <source>%1 to %2</source>
        <translation>%1 bis %2</translation>
    </message>
    <message>
        <source>mean %1 ± %2</source>
        <translation>Mittel %1 ± %2</translation>
    </message>
</context>
<context>
    <name>stairwell::Text</name>
    <message>
        <source>%L1 s</source>
        <translation>%L1 s</translation>
    </message>
    <message>
        <source>%L1 ms</source>
        <translation>%L1 ms</translation>
    </message>
</context>
<context>
    <name>stairwell::Timeline</name>
    <message>
        <source>Timeline of the last run</source>
        <translation>Zeitleiste des letzten Laufs</translation>
    </message>
    <message>
        <source>%L1 ms, from %L2 ms</source>
        <translation>%L1 ms, ab %L2 ms</translation>
    </message>
    <message>
        <source>%L1 ms</source>
        <translation>%L1 ms</translation>
    </message>
</context>
<context>
    <name>stairwell::ToolDialog</name>
    <message>
        <source>Tool</source>
        <translation>Werkzeug</translation>
    </message>
    <message>
        <source>iree-opt, or a path. Empty for no tool</source>
        <translation>iree-opt oder ein Pfad. Leer für kein Werkzeug</translation>
    </message>
    <message>
        <source>Browse…</source>
        <translation>Durchsuchen…</translation>
    </message>
    <message>
        <source>Choose a Tool</source>
        <translation>Ein Werkzeug wählen</translation>
    </message>
    <message>
        <source>In MLIR&apos;s pipeline syntax, or add them later</source>
        <translation>In MLIRs Pipeline-Syntax, oder später hinzufügen</translation>
    </message>
    <message>
        <source>Empty for those of the RUN line</source>
        <translation>Leer für die der RUN-Zeile</translation>
    </message>
    <message>
        <source>A minute, and more for large IR</source>
        <translation>Eine Minute, bei großem IR mehr</translation>
    </message>
    <message>
        <source>A program like mlir-opt runs these passes first. Stairwell&apos;s own go on from their result if it can read that.</source>
        <translation>Ein Programm wie mlir-opt führt zuerst diese Passes aus. Stairwells eigene machen mit dem Ergebnis weiter, wenn es lesbar ist.</translation>
    </message>
    <message>
        <source>Program</source>
        <translation>Programm</translation>
    </message>
    <message>
        <source>Passes</source>
        <translation>Passes</translation>
    </message>
    <message>
        <source>Other flags</source>
        <translation>Weitere Optionen</translation>
    </message>
    <message>
        <source>Time for a pass</source>
        <translation>Zeit für einen Pass</translation>
    </message>
    <message>
        <source>Choose Tool</source>
        <translation>Werkzeug wählen</translation>
    </message>
    <message>
        <source>There is no program %1.</source>
        <translation>Es gibt kein Programm %1.</translation>
    </message>
</context>
<context>
    <name>stairwell::ToolWatch</name>
    <message>
        <source>Outside T&amp;ool…</source>
        <translation>Externes &amp;Werkzeug…</translation>
    </message>
    <message>
        <source>This would run %1 with the file&apos;s passes and flags. Agree only if you trust it.</source>
        <translation>Damit würde %1 mit den Passes und Optionen der Datei ausgeführt. Stimmen Sie nur zu, wenn Sie ihm vertrauen.</translation>
    </message>
    <message>
        <source>Always Allow This Program</source>
        <translation>Dieses Programm immer erlauben</translation>
    </message>
    <message>
        <source>Copy the Command</source>
        <translation>Befehl kopieren</translation>
    </message>
    <message>
        <source>Reduce…</source>
        <translation>Verkleinern…</translation>
    </message>
    <message>
        <source>This is another compiler&apos;s IR. Its own opt tool can run passes on it.</source>
        <translation>Dies ist IR eines anderen Compilers. Dessen opt-Werkzeug kann Passes darauf ausführen.</translation>
    </message>
    <message>
        <source>Choose a Tool…</source>
        <translation>Werkzeug wählen…</translation>
    </message>
    <message>
        <source>This file is a test of %1.</source>
        <translation>Diese Datei ist ein Test von %1.</translation>
    </message>
    <message>
        <source>Use Its RUN Line</source>
        <translation>Ihre RUN-Zeile verwenden</translation>
    </message>
    <message>
        <source>Run It in %1</source>
        <translation>In %1 ausführen</translation>
    </message>
    <message>
        <source>Choose Tool</source>
        <translation>Werkzeug wählen</translation>
    </message>
    <message>
        <source>Ctrl+Alt+U</source>
        <translation>Ctrl+Alt+U</translation>
    </message>
    <message>
        <source>To compile StableHLO, start Stairwell with the python3 of JAX, or iree-opt, on PATH.</source>
        <translation>Um StableHLO zu kompilieren, starten Sie Stairwell mit dem python3 von JAX oder mit iree-opt im PATH.</translation>
    </message>
</context>
<context>
    <name>stairwell::TrialPlot</name>
    <message>
        <source>Trials</source>
        <translation>Versuche</translation>
    </message>
    <message>
        <source>Trials, and the whole model</source>
        <translation>Versuche und das ganze Modell</translation>
    </message>
    <message>
        <source>%L1 s</source>
        <translation>%L1 s</translation>
    </message>
</context>
<context>
    <name>stairwell::TuningControls</name>
    <message>
        <source>Tune Kernel</source>
        <translation>Kernel tunen</translation>
    </message>
    <message>
        <source>F10</source>
        <translation>F10</translation>
    </message>
    <message>
        <source>Tune Model</source>
        <translation>Modell tunen</translation>
    </message>
    <message>
        <source>Ctrl+F10</source>
        <translation>Ctrl+F10</translation>
    </message>
    <message>
        <source> s</source>
        <translation> s</translation>
    </message>
    <message>
        <source>The longest that tuning may take</source>
        <translation>So lange darf das Tuning höchstens dauern</translation>
    </message>
    <message>
        <source>Stop Tuning</source>
        <translation>Tuning anhalten</translation>
    </message>
    <message>
        <source>Shift+F10</source>
        <translation>Shift+F10</translation>
    </message>
    <message>
        <source>Schedules (*.json)</source>
        <translation>Schedules (*.json)</translation>
    </message>
    <message>
        <source>Load Schedules…</source>
        <translation>Schedules laden…</translation>
    </message>
    <message>
        <source>Ctrl+Shift+F10</source>
        <translation>Ctrl+Shift+F10</translation>
    </message>
    <message>
        <source>Load Schedules</source>
        <translation>Schedules laden</translation>
    </message>
    <message>
        <source>Save Schedules…</source>
        <translation>Schedules speichern…</translation>
    </message>
    <message>
        <source>Ctrl+Alt+S</source>
        <translation>Ctrl+Alt+S</translation>
    </message>
    <message>
        <source>Save Schedules</source>
        <translation>Schedules speichern</translation>
    </message>
    <message>
        <source>Tuning: %L1 trials  ·  the model takes %L2 ms, from %L3</source>
        <translation>Tuning: %L1 Versuche  ·  das Modell braucht %L2 ms statt %L3</translation>
    </message>
    <message>
        <source>Tuning…</source>
        <translation>Tuning läuft…</translation>
    </message>
    <message>
        <source>No schedule made the whole model faster, in %L1 trials.</source>
        <translation>In %L1 Versuchen machte kein Schedule das ganze Modell schneller.</translation>
    </message>
    <message>
        <source>Tune</source>
        <translation>Tuning</translation>
    </message>
    <message>
        <source>Tuned from %L1 to %L2 ms, in %L3 trials.</source>
        <translation>In %L3 Versuchen von %L1 auf %L2 ms verbessert.</translation>
    </message>
</context>
<context>
    <name>stairwell::WhyView</name>
    <message>
        <source>Why</source>
        <translation>Warum</translation>
    </message>
    <message>
        <source>All remarks</source>
        <translation>Alle Bemerkungen</translation>
    </message>
    <message>
        <source>Declined</source>
        <translation>Abgelehnt</translation>
    </message>
    <message>
        <source>Done</source>
        <translation>Getan</translation>
    </message>
    <message>
        <source>Found</source>
        <translation>Festgestellt</translation>
    </message>
    <message>
        <source>Filter</source>
        <translation>Filter</translation>
    </message>
    <message>
        <source>&amp;Why?</source>
        <translation>&amp;Warum?</translation>
    </message>
    <message>
        <source>Ctrl+Y</source>
        <translation>Ctrl+Y</translation>
    </message>
    <message>
        <source>No remarks</source>
        <translation>Keine Bemerkungen</translation>
    </message>
    <message>
        <source>No stage yet</source>
        <translation>Noch keine Stufe</translation>
    </message>
    <message>
        <source>The selected ops</source>
        <translation>Die gewählten Operationen</translation>
    </message>
    <message>
        <source>Asking the passes…</source>
        <translation>Die Passes werden befragt…</translation>
    </message>
    <message>
        <source>%L1 more are not shown.</source>
        <translation>%L1 weitere werden nicht gezeigt.</translation>
    </message>
    <message>
        <source>No remark matches</source>
        <translation>Keine Bemerkung passt</translation>
    </message>
    <message>
        <source>This pass has no remarks</source>
        <translation>Dieser Pass hat keine Bemerkungen</translation>
    </message>
    <message>
        <source>Click a line, a node or a buffer to read what all passes decided about it.</source>
        <translation>Klicken Sie auf eine Zeile, einen Knoten oder einen Puffer, um zu lesen, was alle Passes dazu entschieden haben.</translation>
    </message>
    <message>
        <source>No pass has a remark about the selection</source>
        <translation>Kein Pass hat eine Bemerkung zur Auswahl</translation>
    </message>
    <message>
        <source>declined</source>
        <translation>abgelehnt</translation>
    </message>
    <message>
        <source>done</source>
        <translation>getan</translation>
    </message>
    <message>
        <source>found</source>
        <translation>festgestellt</translation>
    </message>
</context>
<context>
    <name>stairwell::WorkerPool</name>
    <message>
        <source>while starting</source>
        <translation>beim Start</translation>
    </message>
    <message>
        <source>in %1</source>
        <translation>in %1</translation>
    </message>
    <message>
        <source>while %1</source>
        <translation>bei „%1“</translation>
    </message>
    <message>
        <source>Stopped before it began.</source>
        <translation>Vor dem Beginn gestoppt.</translation>
    </message>
    <message>
        <source>Stopped %1.</source>
        <translation>Gestoppt %1.</translation>
    </message>
    <message>
        <source>The compiler&apos;s process ended unexpectedly %1: %2.</source>
        <translation>Der Prozess des Compilers endete unerwartet %1: %2.</translation>
    </message>
</context>
<context>
    <name>stairwell::WorkerProcess</name>
    <message>
        <source>exit status %1</source>
        <translation>Exit-Status %1</translation>
    </message>
    <message>
        <source>out of memory</source>
        <translation>kein Speicher mehr</translation>
    </message>
    <message>
        <source>killed, perhaps for lack of memory</source>
        <translation>beendet, vielleicht aus Speichermangel</translation>
    </message>
</context>
</TS>
