<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1" language="en" sourcelanguage="en">
<context>
    <name>stairwell::GraphScene</name>
    <message numerus="yes">
        <source>%n node(s)</source>
        <translation>
            <numerusform>%n node</numerusform>
            <numerusform>%n nodes</numerusform>
        </translation>
    </message>
</context>
<context>
    <name>stairwell::Investigations</name>
    <message numerus="yes">
        <source>%n op(s) still show the fault:</source>
        <translation>
            <numerusform>%n op still shows the fault:</numerusform>
            <numerusform>%n ops still show the fault:</numerusform>
        </translation>
    </message>
</context>
<context>
    <name>stairwell::RunSettingsDialog</name>
    <message numerus="yes">
        <source>%1 cannot take %n number(s).</source>
        <translation>
            <numerusform>%1 cannot take %n number.</numerusform>
            <numerusform>%1 cannot take %n numbers.</numerusform>
        </translation>
    </message>
</context>
<context>
    <name>stairwell::RunView</name>
    <message numerus="yes">
        <source>%1 has %n label(s), but no output has an axis of that size.</source>
        <translation>
            <numerusform>%1 has %n label, but no output has an axis of that size.</numerusform>
            <numerusform>%1 has %n labels, but no output has an axis of that size.</numerusform>
        </translation>
    </message>
</context>
</TS>
