<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1" language="zh_CN" sourcelanguage="en">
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
        <translation>峰值</translation>
    </message>
    <message>
        <source>lower bound</source>
        <translation>下界</translation>
    </message>
    <message>
        <source>live bytes</source>
        <translation>存活字节</translation>
    </message>
    <message>
        <source>step</source>
        <translation>步骤</translation>
    </message>
    <message>
        <source>alive</source>
        <translation>存活</translation>
    </message>
    <message>
        <source>%1: %2 alive</source>
        <translation>%1：存活 %2</translation>
    </message>
    <message>
        <source>Memory pool</source>
        <translation>内存池</translation>
    </message>
    <message>
        <source>Address against lifetime</source>
        <translation>地址与生命周期</translation>
    </message>
    <message>
        <source>%1 bands of height %2</source>
        <translation>%1 个高为 %2 的条带</translation>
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
        <translation>不复用</translation>
    </message>
    <message>
        <source>First fit</source>
        <translation>首次适配</translation>
    </message>
    <message>
        <source>Greedy by size</source>
        <translation>按大小贪心</translation>
    </message>
    <message>
        <source>Search</source>
        <translation>搜索</translation>
    </message>
    <message>
        <source>One pool</source>
        <translation>单个内存池</translation>
    </message>
    <message>
        <source>at the lower bound</source>
        <translation>达到下界</translation>
    </message>
    <message>
        <source>%1 less than is needed</source>
        <translation>比所需少 %1</translation>
    </message>
    <message>
        <source>at the lower bound but for alignment</source>
        <translation>除对齐外达到下界</translation>
    </message>
    <message>
        <source>%1 over the lower bound</source>
        <translation>高于下界 %1</translation>
    </message>
    <message>
        <source>%L1% over the lower bound</source>
        <translation>高于下界 %L1%</translation>
    </message>
    <message>
        <source>Separate allocations (%L1)</source>
        <translation>单独分配（%L1）</translation>
    </message>
    <message>
        <source>Separate pools (%L1)</source>
        <translation>单独的内存池（%L1）</translation>
    </message>
    <message>
        <source>%1: %2, %3</source>
        <translation>%1：%2，%3</translation>
    </message>
    <message>
        <source>  ·  faults: %L1</source>
        <translation>  ·  错误：%L1</translation>
    </message>
    <message>
        <source>  ·  not pooled: %L1</source>
        <translation>  ·  未入池：%L1</translation>
    </message>
    <message>
        <source>step %1</source>
        <translation>步骤 %1</translation>
    </message>
    <message>
        <source>and %L1 more</source>
        <translation>及另外 %L1 个</translation>
    </message>
    <message>
        <source>its size depends on data</source>
        <translation>其大小取决于数据</translation>
    </message>
    <message>
        <source>it is passed out of its block</source>
        <translation>它被传出所在的块</translation>
    </message>
    <message>
        <source>it is allocated inside a loop nest</source>
        <translation>它在循环嵌套内分配</translation>
    </message>
    <message>
        <source>its type, layout or alignment does not suit a pool</source>
        <translation>其类型、布局或对齐不适合内存池</translation>
    </message>
    <message>
        <source>no pass has put it in the pool</source>
        <translation>尚无 Pass 将其放入内存池</translation>
    </message>
    <message>
        <source>%1 overlaps %2</source>
        <translation>%1 与 %2 重叠</translation>
    </message>
    <message>
        <source>%1 is misaligned</source>
        <translation>%1 未对齐</translation>
    </message>
    <message>
        <source>%1 does not fit in its pool</source>
        <translation>%1 超出其内存池</translation>
    </message>
    <message>
        <source>Pool</source>
        <translation>内存池</translation>
    </message>
    <message>
        <source>Lower bound</source>
        <translation>下界</translation>
    </message>
    <message>
        <source>With alignment</source>
        <translation>含对齐</translation>
    </message>
    <message>
        <source>Peak</source>
        <translation>峰值</translation>
    </message>
    <message>
        <source>With no reuse</source>
        <translation>不复用时</translation>
    </message>
    <message>
        <source>Saved</source>
        <translation>节省</translation>
    </message>
    <message>
        <source>%1, or %L2%</source>
        <translation>%1，即 %L2%</translation>
    </message>
    <message>
        <source>Compiled weights</source>
        <translation>编译后的权重</translation>
    </message>
    <message>
        <source>Inputs</source>
        <translation>输入</translation>
    </message>
    <message>
        <source>Outputs</source>
        <translation>输出</translation>
    </message>
    <message>
        <source>known only at run time</source>
        <translation>运行时才可知</translation>
    </message>
    <message>
        <source>Planned in</source>
        <translation>规划耗时</translation>
    </message>
    <message>
        <source>%L1 ms</source>
        <translation>%L1 ms</translation>
    </message>
    <message>
        <source>Allocated apart, on every run</source>
        <translation>每次运行时单独分配</translation>
    </message>
    <message>
        <source>the next iteration of %1</source>
        <translation>%1 的下一次迭代</translation>
    </message>
    <message>
        <source>nothing</source>
        <translation>无</translation>
    </message>
    <message>
        <source>Size</source>
        <translation>大小</translation>
    </message>
    <message>
        <source>Offset</source>
        <translation>偏移</translation>
    </message>
    <message>
        <source>Alive</source>
        <translation>存活</translation>
    </message>
    <message>
        <source>steps [%1, %2)</source>
        <translation>步骤 [%1, %2)</translation>
    </message>
    <message>
        <source>Kept alive by</source>
        <translation>使其存活的是</translation>
    </message>
    <message>
        <source>Viewed as</source>
        <translation>视图</translation>
    </message>
    <message>
        <source>Taken over by</source>
        <translation>接管者</translation>
    </message>
    <message>
        <source>Holds</source>
        <translation>存放</translation>
    </message>
    <message>
        <source>Written by</source>
        <translation>写入者</translation>
    </message>
    <message>
        <source>Read by</source>
        <translation>读取者</translation>
    </message>
    <message>
        <source>Alive at the same time (%L1)</source>
        <translation>同时存活（%L1）</translation>
    </message>
    <message>
        <source>Whole tensors</source>
        <translation>完整张量</translation>
    </message>
    <message>
        <source>Stack, each thread</source>
        <translation>栈（每线程）</translation>
    </message>
    <message>
        <source>In all</source>
        <translation>总计</translation>
    </message>
    <message>
        <source>To lower the peak</source>
        <translation>降低峰值的方法</translation>
    </message>
    <message>
        <source>Bands of height %1</source>
        <translation>高为 %1 的条带</translation>
    </message>
    <message>
        <source>Bands of height %1 from %2 to %3</source>
        <translation>从 %2 到 %3 使用高为 %1 的条带</translation>
    </message>
    <message>
        <source>%1 less, at about %L2 times the time.</source>
        <translation>减少 %1，用时约为 %L2 倍。</translation>
    </message>
    <message>
        <source>Fit in %1</source>
        <translation>限制在 %1 以内</translation>
    </message>
    <message>
        <source>Budget</source>
        <translation>预算</translation>
    </message>
</context>
<context>
    <name>stairwell::AttributeDialog</name>
    <message>
        <source>Set Attribute</source>
        <translation>设置属性</translation>
    </message>
    <message>
        <source>Empty removes it</source>
        <translation>留空则删除</translation>
    </message>
    <message>
        <source>Attribute</source>
        <translation>属性</translation>
    </message>
    <message>
        <source>Value</source>
        <translation>值</translation>
    </message>
    <message>
        <source>Selected ops: %L1</source>
        <translation>已选操作：%L1</translation>
    </message>
</context>
<context>
    <name>stairwell::Banner</name>
    <message>
        <source>Dismiss</source>
        <translation>忽略</translation>
    </message>
</context>
<context>
    <name>stairwell::CodePane</name>
    <message>
        <source>%L1 unchanged lines</source>
        <translation>%L1 行未更改</translation>
    </message>
    <message>
        <source>Constants and allocations</source>
        <translation>常量与内存分配</translation>
    </message>
    <message>
        <source>%L1 constants</source>
        <translation>%L1 个常量</translation>
    </message>
</context>
<context>
    <name>stairwell::Commands</name>
    <message>
        <source>%1 (%2)</source>
        <translation>%1（%2）</translation>
    </message>
</context>
<context>
    <name>stairwell::ComparisonBar</name>
    <message>
        <source>Output</source>
        <translation>输出</translation>
    </message>
    <message>
        <source>Expected</source>
        <translation>期望值</translation>
    </message>
    <message>
        <source>Difference</source>
        <translation>差值</translation>
    </message>
    <message>
        <source>%1 at %2</source>
        <translation>%1，位于 %2</translation>
    </message>
    <message>
        <source>Largest error %1, relative %2</source>
        <translation>最大误差 %1，相对误差 %2</translation>
    </message>
    <message>
        <source>%L1 of %L2 differ.</source>
        <translation>%L2 个中有 %L1 个不同。</translation>
    </message>
</context>
<context>
    <name>stairwell::ComparisonView</name>
    <message>
        <source>Compare</source>
        <translation>比较</translation>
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
        <translation>停止</translation>
    </message>
    <message>
        <source>Current</source>
        <translation>当前</translation>
    </message>
    <message>
        <source>A (ms)</source>
        <translation>A（毫秒）</translation>
    </message>
    <message>
        <source>B (ms)</source>
        <translation>B（毫秒）</translation>
    </message>
    <message>
        <source>Change</source>
        <translation>变化</translation>
    </message>
    <message>
        <source>Calls</source>
        <translation>调用次数</translation>
    </message>
    <message>
        <source>No variant is kept</source>
        <translation>尚未保留变体</translation>
    </message>
    <message>
        <source>Keep the pipeline (%1), then change it, to compare their speed, kernels, pool and outputs.</source>
        <translation>保留流水线（%1）后再修改它，即可比较两者的速度、内核、内存池和输出。</translation>
    </message>
    <message>
        <source>Rows: %L1  ·  A: %L2 ms  ·  B: %L3 ms</source>
        <translation>行数：%L1  ·  A：%L2 毫秒  ·  B：%L3 毫秒</translation>
    </message>
    <message>
        <source>Timing…</source>
        <translation>正在计时…</translation>
    </message>
    <message>
        <source>Not timed yet</source>
        <translation>尚未计时</translation>
    </message>
    <message>
        <source>Time by Turns (%1) sets their kernels side by side.</source>
        <translation>“轮流计时”（%1）会并排列出两者的内核。</translation>
    </message>
    <message>
        <source>&amp;Keep as a Variant</source>
        <translation>保留为变体(&amp;K)</translation>
    </message>
    <message>
        <source>Ctrl+K</source>
        <translation>Ctrl+K</translation>
    </message>
    <message>
        <source>Time by Turns</source>
        <translation>轮流计时</translation>
    </message>
    <message>
        <source>Compare IR with Variant A</source>
        <translation>与变体 A 比较 IR</translation>
    </message>
    <message>
        <source>Go Back to a Variant…</source>
        <translation>回到某个变体…</translation>
    </message>
    <message>
        <source>Ctrl+Alt+K</source>
        <translation>Ctrl+Alt+K</translation>
    </message>
    <message>
        <source>Use the pipeline, edits and target of</source>
        <translation>使用以下变体的流水线、编辑和目标</translation>
    </message>
    <message>
        <source>Use Variant</source>
        <translation>使用变体</translation>
    </message>
    <message>
        <source>Rename Variant A…</source>
        <translation>重命名变体 A…</translation>
    </message>
    <message>
        <source>Shift+F2</source>
        <translation>Shift+F2</translation>
    </message>
    <message>
        <source>Delete Variant A…</source>
        <translation>删除变体 A…</translation>
    </message>
    <message>
        <source>Ctrl+Shift+F2</source>
        <translation>Ctrl+Shift+F2</translation>
    </message>
    <message>
        <source>Variants</source>
        <translation>变体</translation>
    </message>
    <message>
        <source>%L1 ms</source>
        <translation>%L1 ms</translation>
    </message>
    <message>
        <source>pool %1</source>
        <translation>内存池 %1</translation>
    </message>
    <message>
        <source>Rename Variant</source>
        <translation>重命名变体</translation>
    </message>
    <message>
        <source>Name:</source>
        <translation>名称：</translation>
    </message>
    <message>
        <source>Delete Variant</source>
        <translation>删除变体</translation>
    </message>
    <message>
        <source>Delete %1, with its edits and measures?</source>
        <translation>删除 %1 及其编辑和测量结果？</translation>
    </message>
</context>
<context>
    <name>stairwell::CompileStatus</name>
    <message>
        <source>Cancel Compile</source>
        <translation>取消编译</translation>
    </message>
    <message>
        <source>Ctrl+.</source>
        <translation>Ctrl+.</translation>
    </message>
    <message>
        <source>Cancel</source>
        <translation>取消</translation>
    </message>
    <message>
        <source>Resume Compile</source>
        <translation>继续编译</translation>
    </message>
    <message>
        <source>Ctrl+B</source>
        <translation>Ctrl+B</translation>
    </message>
    <message>
        <source>Stages: %L1</source>
        <translation>阶段：%L1</translation>
    </message>
    <message>
        <source>Compiled in %1</source>
        <translation>编译耗时 %1</translation>
    </message>
    <message>
        <source>Weights: %1</source>
        <translation>权重：%1</translation>
    </message>
    <message>
        <source>Line %1, column %2: %3</source>
        <translation>第 %1 行，第 %2 列：%3</translation>
    </message>
    <message>
        <source>Try Again</source>
        <translation>重试</translation>
    </message>
    <message>
        <source>You cancelled the compile. The finished stages are kept.</source>
        <translation>编译已取消。已完成的阶段会保留。</translation>
    </message>
    <message>
        <source>Resume</source>
        <translation>继续</translation>
    </message>
    <message>
        <source>This file has a RUN line: %1</source>
        <translation>此文件含有 RUN 行：%1</translation>
    </message>
    <message>
        <source>Use It as the Pipeline</source>
        <translation>将其用作流水线</translation>
    </message>
    <message>
        <source>From %1 and %2 more</source>
        <translation>来自 %1 及另外 %2 个</translation>
    </message>
    <message>
        <source>From %1</source>
        <translation>来自 %1</translation>
    </message>
    <message>
        <source>You cancelled the compile (%1). The finished stages are kept.</source>
        <translation>你已取消编译（%1）。已完成的阶段会保留。</translation>
    </message>
    <message>
        <source>This file reproduces a crash in: %1</source>
        <translation>此文件重现以下步骤中的崩溃：%1</translation>
    </message>
    <message>
        <source>These of the file&apos;s passes are unknown here, and left out: %1</source>
        <translation>文件中的以下 Pass 在此未知，已被略去：%1</translation>
    </message>
    <message>
        <source>Show the Edit</source>
        <translation>显示该编辑</translation>
    </message>
    <message>
        <source>Switch It Off</source>
        <translation>将其关闭</translation>
    </message>
    <message>
        <source>Switch Off Edit</source>
        <translation>关闭编辑</translation>
    </message>
    <message>
        <source>The selection is a guess: these dumps have no locations</source>
        <translation>所选内容仅为推测：这些转储没有位置信息</translation>
    </message>
    <message>
        <source>This file has a transform script, whose ops can be stepped through as rewrites.</source>
        <translation>此文件含有变换脚本，其中的操作可作为重写逐步查看。</translation>
    </message>
</context>
<context>
    <name>stairwell::ConstantsBox</name>
    <message>
        <source>Constant inputs</source>
        <translation>常量输入</translation>
    </message>
    <message>
        <source>Weights that arrive as inputs are folded and packed once they are constants.</source>
        <translation>作为输入传入的权重成为常量后即可折叠和打包。</translation>
    </message>
    <message>
        <source>All that an .npz names</source>
        <translation>.npz 中列出的全部</translation>
    </message>
    <message>
        <source>Input</source>
        <translation>输入</translation>
    </message>
    <message>
        <source>From &amp;File…</source>
        <translation>从文件(&amp;F)…</translation>
    </message>
    <message>
        <source>Re&amp;move</source>
        <translation>移除(&amp;M)</translation>
    </message>
    <message>
        <source>Tensors</source>
        <translation>张量</translation>
    </message>
</context>
<context>
    <name>stairwell::DiagnosticsView</name>
    <message>
        <source>Diagnostics</source>
        <translation>诊断</translation>
    </message>
    <message>
        <source>Diagnostics (%L1)</source>
        <translation>诊断（%L1）</translation>
    </message>
    <message>
        <source>%L1 more are not shown.</source>
        <translation>另有 %L1 条未显示。</translation>
    </message>
    <message>
        <source>No errors or warnings</source>
        <translation>没有错误或警告</translation>
    </message>
    <message>
        <source>error</source>
        <translation>错误</translation>
    </message>
    <message>
        <source>warning</source>
        <translation>警告</translation>
    </message>
    <message>
        <source>note</source>
        <translation>提示</translation>
    </message>
    <message>
        <source>in %1</source>
        <translation>位于 %1</translation>
    </message>
    <message>
        <source>show the op</source>
        <translation>显示该算子</translation>
    </message>
</context>
<context>
    <name>stairwell::Docks</name>
    <message>
        <source>Find in &amp;All Stages…</source>
        <translation>在所有阶段中查找(&amp;A)…</translation>
    </message>
    <message>
        <source>Ctrl+Shift+F</source>
        <translation>Ctrl+Shift+F</translation>
    </message>
    <message>
        <source>Show IR</source>
        <translation>显示 IR</translation>
    </message>
    <message>
        <source>Alt+`</source>
        <translation>Alt+`</translation>
    </message>
    <message>
        <source>Show %1</source>
        <translation>显示%1</translation>
    </message>
    <message>
        <source>Lock Layout</source>
        <translation>锁定布局</translation>
    </message>
    <message>
        <source>Ctrl+Shift+L</source>
        <translation>Ctrl+Shift+L</translation>
    </message>
    <message>
        <source>Reset Layout</source>
        <translation>重置布局</translation>
    </message>
    <message>
        <source>Ctrl+Shift+R</source>
        <translation>Ctrl+Shift+R</translation>
    </message>
    <message>
        <source>Layout for Lowering</source>
        <translation>降级布局</translation>
    </message>
    <message>
        <source>Ctrl+Shift+1</source>
        <translation>Ctrl+Shift+1</translation>
    </message>
    <message>
        <source>Layout for Memory</source>
        <translation>内存布局</translation>
    </message>
    <message>
        <source>Ctrl+Shift+2</source>
        <translation>Ctrl+Shift+2</translation>
    </message>
    <message>
        <source>Layout for Speed</source>
        <translation>速度布局</translation>
    </message>
    <message>
        <source>Ctrl+Shift+3</source>
        <translation>Ctrl+Shift+3</translation>
    </message>
    <message>
        <source>Layout for Debugging</source>
        <translation>调试布局</translation>
    </message>
    <message>
        <source>Ctrl+Shift+4</source>
        <translation>Ctrl+Shift+4</translation>
    </message>
    <message>
        <source>Maximise the Panel</source>
        <translation>最大化面板</translation>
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
        <translation>打开(&amp;O)…</translation>
    </message>
    <message>
        <source>Ctrl+O</source>
        <translation>Ctrl+O</translation>
    </message>
    <message>
        <source>Open Folder of &amp;Dumps…</source>
        <translation>打开转储文件夹(&amp;D)…</translation>
    </message>
    <message>
        <source>Ctrl+Shift+D</source>
        <translation>Ctrl+Shift+D</translation>
    </message>
    <message>
        <source>Open Folder of Dumps</source>
        <translation>打开转储文件夹</translation>
    </message>
    <message>
        <source>Re&amp;load</source>
        <translation>重新加载(&amp;L)</translation>
    </message>
    <message>
        <source>Ctrl+R</source>
        <translation>Ctrl+R</translation>
    </message>
    <message>
        <source>&amp;Save Workspace</source>
        <translation>保存工作区(&amp;S)</translation>
    </message>
    <message>
        <source>Ctrl+S</source>
        <translation>Ctrl+S</translation>
    </message>
    <message>
        <source>Save Workspace &amp;As…</source>
        <translation>工作区另存为(&amp;A)…</translation>
    </message>
    <message>
        <source>Ctrl+Shift+S</source>
        <translation>Ctrl+Shift+S</translation>
    </message>
    <message>
        <source>&amp;Close</source>
        <translation>关闭(&amp;C)</translation>
    </message>
    <message>
        <source>Ctrl+W</source>
        <translation>Ctrl+W</translation>
    </message>
    <message>
        <source>Open</source>
        <translation>打开</translation>
    </message>
    <message>
        <source>Models, MLIR, dumps, buffers and workspaces (*.onnx *.mlir *.mlirbc *.log *.txt *.csv *.stairwell);;All files (*)</source>
        <translation>模型、MLIR、转储、缓冲区和工作区 (*.onnx *.mlir *.mlirbc *.log *.txt *.csv *.stairwell);;所有文件 (*)</translation>
    </message>
    <message>
        <source>Cannot open %1: %2.</source>
        <translation>无法打开 %1：%2。</translation>
    </message>
    <message>
        <source>%1 has changed on disk.</source>
        <translation>磁盘上的 %1 已更改。</translation>
    </message>
    <message>
        <source>Reload</source>
        <translation>重新加载</translation>
    </message>
    <message>
        <source>Stairwell was stopped with unsaved work on %1.</source>
        <translation>Stairwell 退出时，%1 有未保存的工作。</translation>
    </message>
    <message>
        <source>Restore</source>
        <translation>恢复</translation>
    </message>
    <message>
        <source>Unsaved Work</source>
        <translation>未保存的工作</translation>
    </message>
    <message>
        <source>Save Workspace</source>
        <translation>保存工作区</translation>
    </message>
    <message>
        <source>Workspaces (*.stairwell)</source>
        <translation>工作区 (*.stairwell)</translation>
    </message>
    <message>
        <source>the name of a workspace ends in .stairwell</source>
        <translation>工作区的名称应以 .stairwell 结尾</translation>
    </message>
    <message>
        <source>Cannot save %1: %2.</source>
        <translation>无法保存 %1：%2。</translation>
    </message>
    <message>
        <source>Discard</source>
        <translation>放弃</translation>
    </message>
    <message>
        <source>These passes can start programs or use files, so they are switched off: %1</source>
        <translation>这些 Pass 可能启动程序或访问文件，因此已被关闭：%1</translation>
    </message>
    <message>
        <source>it cannot be written as JSON</source>
        <translation>无法写为 JSON</translation>
    </message>
    <message>
        <source>Save your pipeline, edits and variants as a workspace?</source>
        <translation>将流水线、编辑和变体保存为工作区？</translation>
    </message>
</context>
<context>
    <name>stairwell::EditPage</name>
    <message>
        <source>Apply Edit and Continue</source>
        <translation>应用编辑并继续</translation>
    </message>
    <message>
        <source>Ctrl+Return</source>
        <translation>Ctrl+Return</translation>
    </message>
    <message>
        <source>Discard Edit</source>
        <translation>放弃编辑</translation>
    </message>
    <message>
        <source>Ctrl+Shift+Backspace</source>
        <translation>Ctrl+Shift+Backspace</translation>
    </message>
    <message>
        <source>Apply and Continue</source>
        <translation>应用并继续</translation>
    </message>
    <message>
        <source>Discard</source>
        <translation>放弃</translation>
    </message>
    <message>
        <source>Editing %1</source>
        <translation>正在编辑 %1</translation>
    </message>
    <message>
        <source>Line %1: %2</source>
        <translation>第 %1 行：%2</translation>
    </message>
    <message>
        <source>Go There</source>
        <translation>转到该处</translation>
    </message>
    <message>
        <source>Parses and verifies</source>
        <translation>解析和验证通过</translation>
    </message>
    <message>
        <source>Edit IR</source>
        <translation>编辑 IR</translation>
    </message>
    <message>
        <source>Discard what you have typed?</source>
        <translation>是否放弃已输入的内容？</translation>
    </message>
    <message>
        <source>Complete the Name</source>
        <translation>补全名称</translation>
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
        <translation>MLIR 文本</translation>
    </message>
    <message>
        <source>With its weights, so that it can be opened again and run.</source>
        <translation>包含权重，可再次打开并运行。</translation>
    </message>
    <message>
        <source>MLIR bytecode</source>
        <translation>MLIR 字节码</translation>
    </message>
    <message>
        <source>With its weights; smaller and quicker to read than text.</source>
        <translation>包含权重；比文本更小，读取更快。</translation>
    </message>
    <message>
        <source>LLVM IR</source>
        <translation>LLVM IR</translation>
    </message>
    <message>
        <source>The model as LLVM receives it.</source>
        <translation>LLVM 接收到的模型。</translation>
    </message>
    <message>
        <source>Assembly</source>
        <translation>汇编</translation>
    </message>
    <message>
        <source>The machine code for the target, as text.</source>
        <translation>目标平台的机器码，以文本表示。</translation>
    </message>
    <message>
        <source>Object file</source>
        <translation>目标文件</translation>
    </message>
    <message>
        <source>With its weights and a C header, to link into your program.</source>
        <translation>包含权重和 C 头文件，可链接到您的程序。</translation>
    </message>
    <message>
        <source>Shared library</source>
        <translation>共享库</translation>
    </message>
    <message>
        <source>With its weights and a C header. It needs neither LLVM nor Stairwell.</source>
        <translation>包含权重和 C 头文件，无需 LLVM 或 Stairwell。</translation>
    </message>
    <message>
        <source>Bug report</source>
        <translation>缺陷报告</translation>
    </message>
    <message>
        <source>A folder with every stage and the pipeline, which Stairwell opens again.</source>
        <translation>包含所有阶段和流水线的文件夹，Stairwell 可再次打开。</translation>
    </message>
    <message>
        <source>Export</source>
        <translation>导出</translation>
    </message>
    <message>
        <source>none; needed to link two models into one program</source>
        <translation>无；将两个模型链接到同一程序时需要</translation>
    </message>
    <message>
        <source>&amp;Browse…</source>
        <translation>浏览(&amp;B)…</translation>
    </message>
    <message>
        <source>&amp;Format</source>
        <translation>格式(&amp;F)</translation>
    </message>
    <message>
        <source>&amp;Stage</source>
        <translation>阶段(&amp;S)</translation>
    </message>
    <message>
        <source>&amp;Target</source>
        <translation>目标(&amp;T)</translation>
    </message>
    <message>
        <source>Symbol &amp;prefix</source>
        <translation>符号前缀(&amp;P)</translation>
    </message>
    <message>
        <source>Write to</source>
        <translation>写入到</translation>
    </message>
    <message>
        <source>&amp;Export</source>
        <translation>导出(&amp;E)</translation>
    </message>
    <message>
        <source>This machine</source>
        <translation>本机</translation>
    </message>
    <message>
        <source>Waiting for the pipeline to finish…</source>
        <translation>正在等待流水线完成…</translation>
    </message>
    <message>
        <source>Export To</source>
        <translation>导出到</translation>
    </message>
    <message>
        <source>Replace %1?</source>
        <translation>是否替换 %1？</translation>
    </message>
    <message>
        <source>The pipeline did not finish. Choose a stage to go on from.</source>
        <translation>流水线未完成。请选择一个阶段，从该处继续。</translation>
    </message>
    <message>
        <source>Python package</source>
        <translation>Python 包</translation>
    </message>
    <message>
        <source>A folder with a wheel for pip to install. It needs only NumPy.</source>
        <translation>包含 wheel 的文件夹，可用 pip 安装，仅依赖 NumPy。</translation>
    </message>
    <message>
        <source>Web page</source>
        <translation>网页</translation>
    </message>
    <message>
        <source>One file with the stages, their changes, the graph and the pool.</source>
        <translation>单个文件，包含各阶段及其变更、数据流图和内存池。</translation>
    </message>
    <message>
        <source>Keep the &amp;weights in a file of their own</source>
        <translation>将权重保存在单独的文件中(&amp;W)</translation>
    </message>
    <message>
        <source>none, or such as x86-64-v3, x86-64-v4</source>
        <translation>无，或如 x86-64-v3, x86-64-v4</translation>
    </message>
    <message>
        <source>that of the model&apos;s file</source>
        <translation>与模型文件同名</translation>
    </message>
    <message>
        <source>&amp;Also for the CPUs</source>
        <translation>同时支持这些 CPU(&amp;A)</translation>
    </message>
    <message>
        <source>Module &amp;name</source>
        <translation>模块名(&amp;N)</translation>
    </message>
</context>
<context>
    <name>stairwell::FindBar</name>
    <message>
        <source>Find in this stage</source>
        <translation>在此阶段中查找</translation>
    </message>
    <message>
        <source>Previous match</source>
        <translation>上一个匹配</translation>
    </message>
    <message>
        <source>Next match</source>
        <translation>下一个匹配</translation>
    </message>
    <message>
        <source>In all stages</source>
        <translation>在所有阶段中</translation>
    </message>
    <message>
        <source>Close</source>
        <translation>关闭</translation>
    </message>
    <message>
        <source>No matches</source>
        <translation>无匹配</translation>
    </message>
    <message>
        <source>Matches: %L1</source>
        <translation>匹配：%L1</translation>
    </message>
    <message>
        <source>%L1 of %L2</source>
        <translation>%L1 / %L2</translation>
    </message>
    <message>
        <source>Select their ops</source>
        <translation>选择对应的操作</translation>
    </message>
</context>
<context>
    <name>stairwell::Focus</name>
    <message>
        <source>select a node, an op, a buffer or a row of the profile first</source>
        <translation>请先选择节点、操作、缓冲区或性能分析中的一行</translation>
    </message>
    <message>
        <source>one kernel</source>
        <translation>一个内核</translation>
    </message>
</context>
<context>
    <name>stairwell::FocusControls</name>
    <message>
        <source>Focus on This &amp;Kernel</source>
        <translation>聚焦此内核(&amp;K)</translation>
    </message>
    <message>
        <source>F4</source>
        <translation>F4</translation>
    </message>
    <message>
        <source>&amp;Widen to the Whole Program</source>
        <translation>扩展到整个程序(&amp;W)</translation>
    </message>
    <message>
        <source>Shift+F4</source>
        <translation>Shift+F4</translation>
    </message>
    <message>
        <source>Go to Its &amp;Inner Loop</source>
        <translation>转到其内层循环(&amp;I)</translation>
    </message>
    <message>
        <source>Ctrl+F4</source>
        <translation>Ctrl+F4</translation>
    </message>
    <message>
        <source>There is nothing to focus on: %1.</source>
        <translation>没有可聚焦的内容：%1。</translation>
    </message>
    <message>
        <source>In focus: %1</source>
        <translation>聚焦：%1</translation>
    </message>
</context>
<context>
    <name>stairwell::FrontierPage</name>
    <message>
        <source>Timed %1 of %2 plans…</source>
        <translation>已计时 %1 个方案，共 %2 个…</translation>
    </message>
    <message>
        <source>Measure</source>
        <translation>测量</translation>
    </message>
    <message>
        <source>Click a plan to compile it.</source>
        <translation>单击方案即可编译。</translation>
    </message>
    <message>
        <source>No bands can lower this pool.</source>
        <translation>条带无法缩小此内存池。</translation>
    </message>
    <message>
        <source>Compiles and times each plan that trades time for memory.</source>
        <translation>编译每个以时间换内存的方案并计时。</translation>
    </message>
    <message>
        <source>Compiling…</source>
        <translation>正在编译…</translation>
    </message>
    <message>
        <source>Stop</source>
        <translation>停止</translation>
    </message>
    <message>
        <source>Set Memory Budget</source>
        <translation>设置内存预算</translation>
    </message>
</context>
<context>
    <name>stairwell::FrontierPlot</name>
    <message>
        <source>Pool against time</source>
        <translation>内存池与用时</translation>
    </message>
    <message>
        <source>%L1 ms</source>
        <translation>%L1 毫秒</translation>
    </message>
    <message>
        <source>default</source>
        <translation>默认</translation>
    </message>
    <message>
        <source>%1 in %L2 ms. Click to compile it.</source>
        <translation>%1，用时 %L2 毫秒。单击即可编译。</translation>
    </message>
</context>
<context>
    <name>stairwell::GraphScene</name>
    <message>
        <source>Too far to draw. Click to go there.</source>
        <translation>距离太远，未绘制。单击可转到该处。</translation>
    </message>
    <message numerus="yes">
        <source>%n node(s)</source>
        <translation>
            <numerusform>%n 个节点</numerusform>
        </translation>
    </message>
    <message>
        <source>%L1 ms</source>
        <translation>%L1 ms</translation>
    </message>
    <message>
        <source>Made or altered by this pass</source>
        <translation>由此 Pass 创建或修改</translation>
    </message>
    <message>
        <source>Changed inside by this pass</source>
        <translation>内部被此 Pass 修改</translation>
    </message>
</context>
<context>
    <name>stairwell::GraphView</name>
    <message>
        <source>Find a node</source>
        <translation>查找节点</translation>
    </message>
    <message>
        <source>Find Node…</source>
        <translation>查找节点…</translation>
    </message>
    <message>
        <source>Zoom In</source>
        <translation>放大</translation>
    </message>
    <message>
        <source>Zoom Out</source>
        <translation>缩小</translation>
    </message>
    <message>
        <source>Fit the Graph</source>
        <translation>适应窗口</translation>
    </message>
    <message>
        <source>Open All Groups</source>
        <translation>展开所有分组</translation>
    </message>
    <message>
        <source>Close All Groups</source>
        <translation>折叠所有分组</translation>
    </message>
    <message>
        <source>Only the Neighbourhood</source>
        <translation>仅显示邻域</translation>
    </message>
    <message>
        <source>How many edges away from the selected node</source>
        <translation>距所选节点的边数</translation>
    </message>
    <message>
        <source>Inspector</source>
        <translation>检查器</translation>
    </message>
    <message>
        <source>Export the Graph…</source>
        <translation>导出计算图…</translation>
    </message>
    <message>
        <source>Export the Graph</source>
        <translation>导出计算图</translation>
    </message>
    <message>
        <source>SVG picture (*.svg)</source>
        <translation>SVG 图片 (*.svg)</translation>
    </message>
    <message>
        <source>PNG picture (*.png)</source>
        <translation>PNG 图片 (*.png)</translation>
    </message>
    <message>
        <source>Graphviz (*.dot)</source>
        <translation>Graphviz (*.dot)</translation>
    </message>
    <message>
        <source>Graph</source>
        <translation>计算图</translation>
    </message>
    <message>
        <source>No graph of this stage</source>
        <translation>此阶段没有计算图</translation>
    </message>
    <message>
        <source>No stage yet</source>
        <translation>尚无阶段</translation>
    </message>
    <message>
        <source>Nothing to draw</source>
        <translation>没有可绘制的内容</translation>
    </message>
    <message>
        <source>This function computes nothing.</source>
        <translation>此函数不做任何计算。</translation>
    </message>
    <message>
        <source>The last MLIR stage, in order of execution.</source>
        <translation>最后一个 MLIR 阶段，按执行顺序排列。</translation>
    </message>
    <message>
        <source>In order of execution.</source>
        <translation>按执行顺序排列。</translation>
    </message>
    <message>
        <source>none</source>
        <translation>无</translation>
    </message>
    <message>
        <source>%L1 of %L2</source>
        <translation>%L1 / %L2</translation>
    </message>
    <message>
        <source>Laying out the graph…</source>
        <translation>正在布局图…</translation>
    </message>
    <message>
        <source>The layout took too long. Close groups, or show only a neighbourhood.</source>
        <translation>布局耗时过长。请折叠分组，或仅显示邻域。</translation>
    </message>
    <message>
        <source>Try Again</source>
        <translation>重试</translation>
    </message>
</context>
<context>
    <name>stairwell::Histogram</name>
    <message>
        <source>%L1 to %L2: %L3</source>
        <translation>%L1 至 %L2：%L3</translation>
    </message>
</context>
<context>
    <name>stairwell::HistoryView</name>
    <message>
        <source>History</source>
        <translation>历史</translation>
    </message>
    <message>
        <source>No history</source>
        <translation>没有历史</translation>
    </message>
    <message>
        <source>Nothing is selected</source>
        <translation>未选择任何内容</translation>
    </message>
    <message>
        <source>Click a line, a node or a buffer to list the passes that touched it.</source>
        <translation>单击一行、一个节点或一个缓冲区，列出处理过它的 Pass。</translation>
    </message>
    <message>
        <source>Following it through the stages…</source>
        <translation>正在各阶段中追踪…</translation>
    </message>
    <message>
        <source>The selected ops</source>
        <translation>所选算子</translation>
    </message>
    <message>
        <source>ops: %L1</source>
        <translation>算子：%L1</translation>
    </message>
    <message>
        <source>lines: %L1</source>
        <translation>行：%L1</translation>
    </message>
    <message>
        <source>gone</source>
        <translation>已消除</translation>
    </message>
    <message>
        <source>A guess: these dumps have no locations</source>
        <translation>仅为推测：这些转储没有位置信息</translation>
    </message>
</context>
<context>
    <name>stairwell::HotCodeView</name>
    <message>
        <source>Hot Code</source>
        <translation>热点代码</translation>
    </message>
    <message>
        <source>Sample Hot Code</source>
        <translation>采样热点代码</translation>
    </message>
    <message>
        <source>Ctrl+Alt+H</source>
        <translation>Ctrl+Alt+H</translation>
    </message>
    <message>
        <source>Clear</source>
        <translation>清除</translation>
    </message>
    <message>
        <source>Sampling failed</source>
        <translation>采样失败</translation>
    </message>
    <message>
        <source>Inner loop of</source>
        <translation>内层循环所在函数</translation>
    </message>
    <message>
        <source>Bottleneck</source>
        <translation>瓶颈</translation>
    </message>
    <message>
        <source>Share (%)</source>
        <translation>占比 (%)</translation>
    </message>
    <message>
        <source>Instructions</source>
        <translation>指令数</translation>
    </message>
    <message>
        <source>Cycles</source>
        <translation>周期</translation>
    </message>
    <message>
        <source>Spills</source>
        <translation>溢出</translation>
    </message>
    <message>
        <source>Sampling…</source>
        <translation>正在采样…</translation>
    </message>
    <message>
        <source>%L1 samples  ·  %L2% in libraries  ·  cycles are llvm-mca&apos;s, for one iteration</source>
        <translation>%L1 个样本  ·  %L2% 在库中  ·  周期数来自 llvm-mca，按单次迭代计</translation>
    </message>
    <message>
        <source>No samples yet</source>
        <translation>尚无样本</translation>
    </message>
    <message>
        <source>Sampling runs the model for a second, and colours the lines of every stage by their share of the time.</source>
        <translation>采样会将模型运行一秒，并按用时占比为每个阶段的各行着色。</translation>
    </message>
</context>
<context>
    <name>stairwell::InputEditor</name>
    <message>
        <source>File</source>
        <translation>文件</translation>
    </message>
    <message>
        <source>Typed values</source>
        <translation>键入的值</translation>
    </message>
    <message>
        <source>Values from</source>
        <translation>值的来源</translation>
    </message>
    <message>
        <source>Choose a File…</source>
        <translation>选择文件…</translation>
    </message>
    <message>
        <source>.npy, .npz, .pb, .csv, .png or .jpg</source>
        <translation>.npy、.npz、.pb、.csv、.png 或 .jpg</translation>
    </message>
    <message>
        <source>[[1, 2], [3, 4]], or one value for all</source>
        <translation>[[1, 2], [3, 4]]，或用一个值填充全部</translation>
    </message>
    <message>
        <source>Choose an Input</source>
        <translation>选择输入</translation>
    </message>
    <message>
        <source>Tensors and images (*.npy *.npz *.pb *.csv *.tsv *.txt *.png *.jpg *.jpeg);;All files (*)</source>
        <translation>张量和图像 (*.npy *.npz *.pb *.csv *.tsv *.txt *.png *.jpg *.jpeg);;所有文件 (*)</translation>
    </message>
</context>
<context>
    <name>stairwell::Inspector</name>
    <message>
        <source>Nodes</source>
        <translation>节点</translation>
    </message>
    <message>
        <source>Name</source>
        <translation>名称</translation>
    </message>
    <message>
        <source>From</source>
        <translation>来自</translation>
    </message>
    <message>
        <source>Gives</source>
        <translation>产生</translation>
    </message>
    <message>
        <source>To</source>
        <translation>去往</translation>
    </message>
    <message>
        <source>Attributes</source>
        <translation>属性</translation>
    </message>
    <message>
        <source>Type</source>
        <translation>类型</translation>
    </message>
    <message>
        <source>Values</source>
        <translation>值</translation>
    </message>
    <message>
        <source>not available</source>
        <translation>不可用</translation>
    </message>
    <message>
        <source>NaN or infinite</source>
        <translation>NaN 或无穷大</translation>
    </message>
    <message>
        <source>Value</source>
        <translation>值</translation>
    </message>
    <message>
        <source>Range</source>
        <translation>范围</translation>
    </message>
    <message>
        <source>%1 to %2</source>
        <translation>%1 至 %2</translation>
    </message>
    <message>
        <source>Mean</source>
        <translation>均值</translation>
    </message>
    <message>
        <source>Zeros</source>
        <translation>零值</translation>
    </message>
    <message>
        <source>%L1 of %L2</source>
        <translation>%L1 / %L2</translation>
    </message>
</context>
<context>
    <name>stairwell::Investigations</name>
    <message>
        <source>fails</source>
        <translation>失败</translation>
    </message>
    <message>
        <source>Select a node, an op or a buffer to probe.</source>
        <translation>请选择要探查的节点、算子或缓冲区。</translation>
    </message>
    <message>
        <source>Compiling with the probe…</source>
        <translation>正在带探查点编译…</translation>
    </message>
    <message>
        <source>The probe prevented a fusion: %1 would otherwise have no tensor of its own.</source>
        <translation>探查阻止了一次融合：否则 %1 不会有自己的张量。</translation>
    </message>
    <message>
        <source>Checking every node…</source>
        <translation>正在检查每个节点…</translation>
    </message>
    <message>
        <source>No node yields NaN or infinity.</source>
        <translation>没有节点产生 NaN 或无穷大。</translation>
    </message>
    <message>
        <source>Every node agrees with its reference values.</source>
        <translation>所有节点都与参考值一致。</translation>
    </message>
    <message>
        <source>first bad node</source>
        <translation>首个出错的节点</translation>
    </message>
    <message>
        <source>The first bad node is %1: %2</source>
        <translation>首个出错的节点是 %1：%2</translation>
    </message>
    <message>
        <source>Bisecting the pipeline…</source>
        <translation>正在二分查找流水线…</translation>
    </message>
    <message>
        <source>No pass is to blame: the outputs agree with those of -O0.</source>
        <translation>没有 Pass 出错：输出与 -O0 一致。</translation>
    </message>
    <message>
        <source>%1 (stage %2) is to blame: %3</source>
        <translation>出错的是 %1（阶段 %2）：%3</translation>
    </message>
    <message>
        <source>The first node that differs: %1</source>
        <translation>首个不一致的节点：%1</translation>
    </message>
    <message>
        <source>Reducing…</source>
        <translation>正在缩减…</translation>
    </message>
    <message>
        <source>No pass is found to blame, but no way of compiling gives the expected outputs: %1</source>
        <translation>未找到有问题的 Pass，但任何编译方式都得不到预期输出：%1</translation>
    </message>
    <message>
        <source>The first wrong rewrite: %L1, %2</source>
        <translation>第一个错误的重写：%L1，%2</translation>
    </message>
    <message>
        <source>right</source>
        <translation>正确</translation>
    </message>
    <message>
        <source>off by %L1</source>
        <translation>偏差 %L1</translation>
    </message>
    <message>
        <source>wrong</source>
        <translation>错误</translation>
    </message>
    <message numerus="yes">
        <source>%n op(s) still show the fault:</source>
        <translation>
            <numerusform>%n 个算子仍能重现该错误：</numerusform>
        </translation>
    </message>
</context>
<context>
    <name>stairwell::IrView</name>
    <message>
        <source>&amp;Edit IR</source>
        <translation>编辑 IR(&amp;E)</translation>
    </message>
    <message>
        <source>Ctrl+E</source>
        <translation>Ctrl+E</translation>
    </message>
    <message>
        <source>IR Side by Side</source>
        <translation>并排显示 IR</translation>
    </message>
    <message>
        <source>Ctrl+\</source>
        <translation>Ctrl+\</translation>
    </message>
    <message>
        <source>Compare With…</source>
        <translation>比较对象…</translation>
    </message>
    <message>
        <source>Ctrl+D</source>
        <translation>Ctrl+D</translation>
    </message>
    <message>
        <source>Hide Unchanged Lines</source>
        <translation>隐藏未更改的行</translation>
    </message>
    <message>
        <source>Ctrl+U</source>
        <translation>Ctrl+U</translation>
    </message>
    <message>
        <source>Wrap Long Lines</source>
        <translation>长行自动换行</translation>
    </message>
    <message>
        <source>Alt+Z</source>
        <translation>Alt+Z</translation>
    </message>
    <message>
        <source>Larger Text</source>
        <translation>放大文字</translation>
    </message>
    <message>
        <source>Ctrl+=</source>
        <translation>Ctrl+=</translation>
    </message>
    <message>
        <source>Smaller Text</source>
        <translation>缩小文字</translation>
    </message>
    <message>
        <source>Ctrl+-</source>
        <translation>Ctrl+-</translation>
    </message>
    <message>
        <source>Normal Text Size</source>
        <translation>正常文字大小</translation>
    </message>
    <message>
        <source>Ctrl+0</source>
        <translation>Ctrl+0</translation>
    </message>
    <message>
        <source>The stage before</source>
        <translation>上一阶段</translation>
    </message>
    <message>
        <source>follows as you step</source>
        <translation>随步进而变化</translation>
    </message>
    <message>
        <source>Compare with</source>
        <translation>比较对象</translation>
    </message>
    <message>
        <source>IR</source>
        <translation>IR</translation>
    </message>
    <message>
        <source>Reading %1…</source>
        <translation>正在读取 %1…</translation>
    </message>
    <message>
        <source>There is no IR to show</source>
        <translation>没有可显示的 IR</translation>
    </message>
    <message>
        <source>This stage could not be printed</source>
        <translation>无法打印此阶段</translation>
    </message>
    <message>
        <source>Printing %1…</source>
        <translation>正在打印 %1…</translation>
    </message>
    <message>
        <source>After %1</source>
        <translation>%1 之后</translation>
    </message>
    <message>
        <source>+%L1</source>
        <translation>+%L1</translation>
    </message>
    <message>
        <source>no change</source>
        <translation>无变化</translation>
    </message>
    <message>
        <source>not compared</source>
        <translation>未比较</translation>
    </message>
    <message>
        <source>comparing…</source>
        <translation>正在比较…</translation>
    </message>
    <message>
        <source>−%L1</source>
        <translation>−%L1</translation>
    </message>
    <message>
        <source>Rewrite %L1 of %L2: %3</source>
        <translation>重写 %L1 / %L2：%3</translation>
    </message>
    <message>
        <source>Select All Ops of This Kind</source>
        <translation>选择所有同类操作</translation>
    </message>
    <message>
        <source>Ctrl+F2</source>
        <translation>Ctrl+F2</translation>
    </message>
    <message>
        <source>Set Attribute of Selected Ops…</source>
        <translation>设置所选操作的属性…</translation>
    </message>
    <message>
        <source>F2</source>
        <translation>F2</translation>
    </message>
    <message>
        <source>One Column When Narrow</source>
        <translation>窄时显示为单列</translation>
    </message>
    <message>
        <source>Ctrl+Alt+\</source>
        <translation>Ctrl+Alt+\</translation>
    </message>
    <message>
        <source>Beside the File&apos;s Own Text</source>
        <translation>与文件原文并排</translation>
    </message>
    <message>
        <source>Ctrl+Shift+U</source>
        <translation>Ctrl+Shift+U</translation>
    </message>
    <message>
        <source>variant A</source>
        <translation>变体 A</translation>
    </message>
    <message>
        <source>What is in focus is not in this stage</source>
        <translation>聚焦的内容不在此阶段中</translation>
    </message>
    <message>
        <source>The file</source>
        <translation>文件</translation>
    </message>
    <message>
        <source>Variant A: %1</source>
        <translation>变体 A：%1</translation>
    </message>
    <message>
        <source>Before this rewrite</source>
        <translation>此重写之前</translation>
    </message>
    <message>
        <source>Before: %1</source>
        <translation>之前：%1</translation>
    </message>
    <message>
        <source>%1 against %2</source>
        <translation>%1 对比 %2</translation>
    </message>
</context>
<context>
    <name>stairwell::KernelChoice</name>
    <message>
        <source>Each call</source>
        <translation>每次调用</translation>
    </message>
    <message>
        <source>By kernel</source>
        <translation>按内核</translation>
    </message>
    <message>
        <source>By op</source>
        <translation>按操作</translation>
    </message>
    <message>
        <source>By layer</source>
        <translation>按层</translation>
    </message>
    <message>
        <source>Filter</source>
        <translation>筛选</translation>
    </message>
    <message>
        <source>Name</source>
        <translation>名称</translation>
    </message>
    <message>
        <source>Nodes</source>
        <translation>节点</translation>
    </message>
    <message>
        <source>Shapes</source>
        <translation>形状</translation>
    </message>
</context>
<context>
    <name>stairwell::Languages</name>
    <message>
        <source>machine-translated</source>
        <translation>机器翻译</translation>
    </message>
    <message>
        <source>Language from the next start on</source>
        <translation>下次启动时使用的语言</translation>
    </message>
    <message>
        <source>The system&apos;s</source>
        <translation>跟随系统</translation>
    </message>
    <message>
        <source>Stairwell will be in this language when you next start it.</source>
        <translation>Stairwell 将在下次启动时使用此语言。</translation>
    </message>
</context>
<context>
    <name>stairwell::MainWindow</name>
    <message>
        <source>the plan cannot be read</source>
        <translation>无法读取该方案</translation>
    </message>
    <message>
        <source>Follow a model down to machine code, one pass at a time.</source>
        <translation>逐个 Pass 追踪模型，直到机器码。</translation>
    </message>
    <message>
        <source>An ONNX model, MLIR, a log or folder of dumps, or a workspace.</source>
        <translation>ONNX 模型、MLIR、转储日志或文件夹，或工作区。</translation>
    </message>
    <message>
        <source>Show this stage. PASS#2 is a pass&apos;s second run.</source>
        <translation>显示此阶段。PASS#2 表示该 Pass 的第二次运行。</translation>
    </message>
    <message>
        <source>Select this ONNX node.</source>
        <translation>选择此 ONNX 节点。</translation>
    </message>
    <message>
        <source>Save the window once it is filled, and exit.</source>
        <translation>窗口内容就绪后保存截图并退出。</translation>
    </message>
    <message>
        <source>Load an MLIR pass plugin.</source>
        <translation>加载 MLIR Pass 插件。</translation>
    </message>
    <message>
        <source>Load an MLIR dialect plugin.</source>
        <translation>加载 MLIR 方言插件。</translation>
    </message>
    <message>
        <source>Give at most one file.</source>
        <translation>最多只能指定一个文件。</translation>
    </message>
    <message>
        <source>&amp;Undo</source>
        <translation>撤销(&amp;U)</translation>
    </message>
    <message>
        <source>Ctrl+Z</source>
        <translation>Ctrl+Z</translation>
    </message>
    <message>
        <source>&amp;Redo</source>
        <translation>重做(&amp;R)</translation>
    </message>
    <message>
        <source>Ctrl+Shift+Z</source>
        <translation>Ctrl+Shift+Z</translation>
    </message>
    <message>
        <source>&amp;Back</source>
        <translation>后退(&amp;B)</translation>
    </message>
    <message>
        <source>Alt+Left</source>
        <translation>Alt+Left</translation>
    </message>
    <message>
        <source>&amp;Forward</source>
        <translation>前进(&amp;F)</translation>
    </message>
    <message>
        <source>Alt+Right</source>
        <translation>Alt+Right</translation>
    </message>
    <message>
        <source>Select Nothing</source>
        <translation>取消选择</translation>
    </message>
    <message>
        <source>Shift+Esc</source>
        <translation>Shift+Esc</translation>
    </message>
    <message>
        <source>&amp;Undo %1</source>
        <translation>撤销(&amp;U) %1</translation>
    </message>
    <message>
        <source>&amp;Redo %1</source>
        <translation>重做(&amp;R) %1</translation>
    </message>
    <message>
        <source>&amp;Export…</source>
        <translation>导出(&amp;E)…</translation>
    </message>
    <message>
        <source>Ctrl+Shift+E</source>
        <translation>Ctrl+Shift+E</translation>
    </message>
    <message>
        <source>Wrote %1</source>
        <translation>已写入 %1</translation>
    </message>
    <message>
        <source>&amp;Quit</source>
        <translation>退出(&amp;Q)</translation>
    </message>
    <message>
        <source>Ctrl+Q</source>
        <translation>Ctrl+Q</translation>
    </message>
    <message>
        <source>&amp;Dark Theme</source>
        <translation>深色主题(&amp;D)</translation>
    </message>
    <message>
        <source>Ctrl+Shift+N</source>
        <translation>Ctrl+Shift+N</translation>
    </message>
    <message>
        <source>&amp;Language…</source>
        <translation>语言(&amp;L)…</translation>
    </message>
    <message>
        <source>Ctrl+Shift+F1</source>
        <translation>Ctrl+Shift+F1</translation>
    </message>
    <message>
        <source>&amp;Commands…</source>
        <translation>命令(&amp;C)…</translation>
    </message>
    <message>
        <source>Ctrl+Shift+P</source>
        <translation>Ctrl+Shift+P</translation>
    </message>
    <message>
        <source>&amp;About Stairwell</source>
        <translation>关于 Stairwell(&amp;A)</translation>
    </message>
    <message>
        <source>Shift+F1</source>
        <translation>Shift+F1</translation>
    </message>
    <message>
        <source>About Stairwell</source>
        <translation>关于 Stairwell</translation>
    </message>
    <message>
        <source>Stairwell %1

A workbench for an MLIR compiler of ONNX models.
Licensed under Apache-2.0.</source>
        <translation>Stairwell %1

用于 ONNX 模型的 MLIR 编译器工作台。
以 Apache-2.0 许可证发布。

简体中文界面为机器翻译。</translation>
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
        <translation>没有阶段 %1。</translation>
    </message>
    <message>
        <source>&amp;File</source>
        <translation>文件(&amp;F)</translation>
    </message>
    <message>
        <source>&amp;Edit</source>
        <translation>编辑(&amp;E)</translation>
    </message>
    <message>
        <source>&amp;View</source>
        <translation>视图(&amp;V)</translation>
    </message>
    <message>
        <source>&amp;Go</source>
        <translation>转到(&amp;G)</translation>
    </message>
    <message>
        <source>&amp;Pipeline</source>
        <translation>流水线(&amp;P)</translation>
    </message>
    <message>
        <source>Gr&amp;aph</source>
        <translation>计算图(&amp;A)</translation>
    </message>
    <message>
        <source>&amp;Memory</source>
        <translation>内存(&amp;M)</translation>
    </message>
    <message>
        <source>&amp;Run</source>
        <translation>运行(&amp;R)</translation>
    </message>
    <message>
        <source>&amp;Help</source>
        <translation>帮助(&amp;H)</translation>
    </message>
    <message>
        <source>Open &amp;Recent</source>
        <translation>最近打开(&amp;R)</translation>
    </message>
    <message>
        <source>None yet</source>
        <translation>暂无</translation>
    </message>
    <message>
        <source>Tools</source>
        <translation>工具</translation>
    </message>
    <message>
        <source>%1: %2</source>
        <translation>%1：%2</translation>
    </message>
    <message>
        <source>Type a command</source>
        <translation>输入命令</translation>
    </message>
    <message>
        <source>its name should end in .png</source>
        <translation>文件名应以 .png 结尾</translation>
    </message>
    <message>
        <source>Cannot write %1: %2</source>
        <translation>无法写入 %1：%2</translation>
    </message>
    <message>
        <source>Show this rewrite of that pass.</source>
        <translation>显示该 Pass 的这次重写。</translation>
    </message>
    <message>
        <source>--rewrite needs --stage, and a number from 1.</source>
        <translation>--rewrite 需要 --stage 和一个从 1 开始的数字。</translation>
    </message>
    <message>
        <source>Narrow every view to the kernel of this ONNX node.</source>
        <translation>将所有视图聚焦到此 ONNX 节点的内核。</translation>
    </message>
    <message>
        <source>--stage, --node and --focus need a file.</source>
        <translation>--stage、--node 和 --focus 需要一个文件。</translation>
    </message>
    <message>
        <source>Run passes in this program, which is like mlir-opt.</source>
        <translation>在这个类似 mlir-opt 的程序中运行 pass。</translation>
    </message>
    <message>
        <source>Its passes, in MLIR&apos;s pipeline syntax.</source>
        <translation>它的 pass，使用 MLIR 的流水线语法。</translation>
    </message>
    <message>
        <source>There is no program %1.</source>
        <translation>找不到程序 %1。</translation>
    </message>
    <message>
        <source>--tool-pipeline needs --tool.</source>
        <translation>--tool-pipeline 需要 --tool。</translation>
    </message>
</context>
<context>
    <name>stairwell::MemoryView</name>
    <message>
        <source>Memory</source>
        <translation>内存</translation>
    </message>
    <message>
        <source>Offsets as given</source>
        <translation>保持给定偏移</translation>
    </message>
    <message>
        <source>Shows how a strategy would place these buffers. To compile with it, set the option of optimize-memory-pools.</source>
        <translation>显示某种策略会如何放置这些缓冲区。若要用它编译，请设置 optimize-memory-pools 的选项。</translation>
    </message>
    <message>
        <source>nothing</source>
        <translation>无</translation>
    </message>
    <message>
        <source>Strategy to compare with</source>
        <translation>用于比较的策略</translation>
    </message>
    <message>
        <source>beside</source>
        <translation>对比</translation>
    </message>
    <message>
        <source>Go to the &amp;Peak</source>
        <translation>转到峰值(&amp;P)</translation>
    </message>
    <message>
        <source>Ctrl+M</source>
        <translation>Ctrl+M</translation>
    </message>
    <message>
        <source>Show the &amp;Whole Pool</source>
        <translation>显示整个内存池(&amp;W)</translation>
    </message>
    <message>
        <source>Ctrl+Shift+M</source>
        <translation>Ctrl+Shift+M</translation>
    </message>
    <message>
        <source>&amp;Export Memory Plan…</source>
        <translation>导出内存方案(&amp;E)…</translation>
    </message>
    <message>
        <source>Ctrl+Alt+M</source>
        <translation>Ctrl+Alt+M</translation>
    </message>
    <message>
        <source>Working out the plan…</source>
        <translation>正在计算方案…</translation>
    </message>
    <message>
        <source>No intermediate buffers at this stage</source>
        <translation>此阶段没有中间缓冲区</translation>
    </message>
    <message>
        <source>They appear once tensors have been lowered to loops.</source>
        <translation>张量降级为循环后才会出现。</translation>
    </message>
    <message>
        <source>There is no plan to show</source>
        <translation>没有可显示的方案</translation>
    </message>
    <message>
        <source>The pool after %1</source>
        <translation>%1 之后的内存池</translation>
    </message>
    <message>
        <source>Export Memory Plan</source>
        <translation>导出内存方案</translation>
    </message>
    <message>
        <source>SVG picture (*.svg)</source>
        <translation>SVG 图片 (*.svg)</translation>
    </message>
    <message>
        <source>PNG picture (*.png)</source>
        <translation>PNG 图片 (*.png)</translation>
    </message>
    <message>
        <source>Table of buffers (*.csv)</source>
        <translation>缓冲区表 (*.csv)</translation>
    </message>
    <message>
        <source>JSON (*.json)</source>
        <translation>JSON (*.json)</translation>
    </message>
    <message>
        <source>its name should end in .svg, .png, .csv or .json</source>
        <translation>名称应以 .svg、.png、.csv 或 .json 结尾</translation>
    </message>
    <message>
        <source>Cannot write %1: %2</source>
        <translation>无法写入 %1：%2</translation>
    </message>
    <message>
        <source>Frontier</source>
        <translation>权衡曲线</translation>
    </message>
    <message>
        <source>Whole tensors</source>
        <translation>完整张量</translation>
    </message>
    <message>
        <source>Measure the &amp;Frontier</source>
        <translation>测量权衡曲线(&amp;F)</translation>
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
        <translation>循环</translation>
    </message>
    <message>
        <source>threads</source>
        <translation>多线程</translation>
    </message>
    <message>
        <source>%L1 lanes</source>
        <translation>%L1 个通道</translation>
    </message>
    <message>
        <source>Touches</source>
        <translation>访问量</translation>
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
        <translation>它在此处没有做任何更改。</translation>
    </message>
</context>
<context>
    <name>stairwell::PatternBar</name>
    <message>
        <source>Match case</source>
        <translation>区分大小写</translation>
    </message>
    <message>
        <source>Regular expression</source>
        <translation>正则表达式</translation>
    </message>
</context>
<context>
    <name>stairwell::PipelineModel</name>
    <message>
        <source>failed</source>
        <translation>失败</translation>
    </message>
    <message>
        <source>Pass</source>
        <translation>Pass</translation>
    </message>
    <message>
        <source>Ops</source>
        <translation>算子</translation>
    </message>
    <message>
        <source>Time</source>
        <translation>时间</translation>
    </message>
    <message>
        <source>On</source>
        <translation>作用于</translation>
    </message>
    <message>
        <source>Outputs</source>
        <translation>输出</translation>
    </message>
</context>
<context>
    <name>stairwell::PipelineTextDialog</name>
    <message>
        <source>Options of %1</source>
        <translation>%1 的选项</translation>
    </message>
    <message>
        <source>Pipeline</source>
        <translation>流水线</translation>
    </message>
    <message>
        <source>In MLIR&apos;s pipeline syntax:</source>
        <translation>使用 MLIR 的流水线语法：</translation>
    </message>
    <message>
        <source>This pass has no options.</source>
        <translation>此 Pass 没有选项。</translation>
    </message>
</context>
<context>
    <name>stairwell::PipelineView</name>
    <message>
        <source>Pipeline</source>
        <translation>流水线</translation>
    </message>
    <message>
        <source>&amp;Previous Stage</source>
        <translation>上一阶段(&amp;P)</translation>
    </message>
    <message>
        <source>Alt+Up</source>
        <translation>Alt+Up</translation>
    </message>
    <message>
        <source>&amp;Next Stage</source>
        <translation>下一阶段(&amp;N)</translation>
    </message>
    <message>
        <source>Alt+Down</source>
        <translation>Alt+Down</translation>
    </message>
    <message>
        <source>Previous Stage That Changed</source>
        <translation>上一个有变化的阶段</translation>
    </message>
    <message>
        <source>Alt+PgUp</source>
        <translation>Alt+PgUp</translation>
    </message>
    <message>
        <source>Next Stage That Changed</source>
        <translation>下一个有变化的阶段</translation>
    </message>
    <message>
        <source>Alt+PgDown</source>
        <translation>Alt+PgDown</translation>
    </message>
    <message>
        <source>First Stage</source>
        <translation>第一个阶段</translation>
    </message>
    <message>
        <source>Alt+Home</source>
        <translation>Alt+Home</translation>
    </message>
    <message>
        <source>Last Stage</source>
        <translation>最后一个阶段</translation>
    </message>
    <message>
        <source>Alt+End</source>
        <translation>Alt+End</translation>
    </message>
    <message>
        <source>Go to &amp;Stage…</source>
        <translation>转到阶段(&amp;S)…</translation>
    </message>
    <message>
        <source>Ctrl+P</source>
        <translation>Ctrl+P</translation>
    </message>
    <message>
        <source>Switch Pass Off or On</source>
        <translation>关闭或开启 Pass</translation>
    </message>
    <message>
        <source>Ctrl+/</source>
        <translation>Ctrl+/</translation>
    </message>
    <message>
        <source>&amp;Add Pass…</source>
        <translation>添加 Pass(&amp;A)…</translation>
    </message>
    <message>
        <source>Ctrl+N</source>
        <translation>Ctrl+N</translation>
    </message>
    <message>
        <source>&amp;Remove Pass</source>
        <translation>移除 Pass(&amp;R)</translation>
    </message>
    <message>
        <source>Ctrl+Shift+K</source>
        <translation>Ctrl+Shift+K</translation>
    </message>
    <message>
        <source>Move Pass Up</source>
        <translation>上移 Pass</translation>
    </message>
    <message>
        <source>Ctrl+Shift+Up</source>
        <translation>Ctrl+Shift+Up</translation>
    </message>
    <message>
        <source>Move Pass Down</source>
        <translation>下移 Pass</translation>
    </message>
    <message>
        <source>Ctrl+Shift+Down</source>
        <translation>Ctrl+Shift+Down</translation>
    </message>
    <message>
        <source>Pass &amp;Options…</source>
        <translation>Pass 选项(&amp;O)…</translation>
    </message>
    <message>
        <source>Ctrl+I</source>
        <translation>Ctrl+I</translation>
    </message>
    <message>
        <source>Edit Pipeline as &amp;Text…</source>
        <translation>以文本编辑流水线(&amp;T)…</translation>
    </message>
    <message>
        <source>Ctrl+Shift+T</source>
        <translation>Ctrl+Shift+T</translation>
    </message>
    <message>
        <source>Go to stage</source>
        <translation>转到阶段</translation>
    </message>
    <message>
        <source>Switch Pass</source>
        <translation>切换 Pass</translation>
    </message>
    <message>
        <source>Move Pass</source>
        <translation>移动 Pass</translation>
    </message>
    <message>
        <source>Remove Pass</source>
        <translation>移除 Pass</translation>
    </message>
    <message>
        <source>Add a pass after the current one</source>
        <translation>在当前 Pass 之后添加</translation>
    </message>
    <message>
        <source>Add Pass</source>
        <translation>添加 Pass</translation>
    </message>
    <message>
        <source>Set Options</source>
        <translation>设置选项</translation>
    </message>
    <message>
        <source>Edit Pipeline</source>
        <translation>编辑流水线</translation>
    </message>
    <message>
        <source>&amp;Hide Idle Passes</source>
        <translation>隐藏无改动的 Pass(&amp;H)</translation>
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
        <translation>按地址和生命周期排列的缓冲区</translation>
    </message>
    <message>
        <source>The wheel zooms time; with Ctrl, or over the addresses, it zooms those.
Drag the chart to pan, and drag along the steps to move the cursor.
Double-click a buffer to zoom to it, or elsewhere to see all.</source>
        <translation>滚轮缩放时间轴；按住 Ctrl 或位于地址上方时缩放地址轴。
拖动图表可平移，沿步骤轴拖动可移动光标。
双击缓冲区可缩放至该处，双击其他位置可查看全部。</translation>
    </message>
</context>
<context>
    <name>stairwell::PlanPanel</name>
    <message>
        <source>Buffer</source>
        <translation>缓冲区</translation>
    </message>
    <message>
        <source>Bytes</source>
        <translation>字节</translation>
    </message>
    <message>
        <source>Offset</source>
        <translation>偏移</translation>
    </message>
    <message>
        <source>From</source>
        <translation>来自</translation>
    </message>
    <message>
        <source>To</source>
        <translation>去往</translation>
    </message>
    <message>
        <source>Buffers (%L1)</source>
        <translation>缓冲区（%L1）</translation>
    </message>
    <message>
        <source>Totals</source>
        <translation>总计</translation>
    </message>
    <message>
        <source>Selected</source>
        <translation>所选</translation>
    </message>
    <message>
        <source>Alive at step %1 (%L2)</source>
        <translation>步骤 %1 时存活（%L2）</translation>
    </message>
    <message>
        <source>Shape</source>
        <translation>形状</translation>
    </message>
</context>
<context>
    <name>stairwell::ProfileView</name>
    <message>
        <source>Profile</source>
        <translation>性能分析</translation>
    </message>
    <message>
        <source>The profile failed</source>
        <translation>性能分析失败</translation>
    </message>
    <message>
        <source>Pro&amp;file</source>
        <translation>性能分析(&amp;F)</translation>
    </message>
    <message>
        <source>F9</source>
        <translation>F9</translation>
    </message>
    <message>
        <source>Time each kernel, on the inputs that Run has</source>
        <translation>用“运行”中的输入为每个内核计时</translation>
    </message>
    <message>
        <source>Stop Profiling</source>
        <translation>停止性能分析</translation>
    </message>
    <message>
        <source>Shift+F9</source>
        <translation>Shift+F9</translation>
    </message>
    <message>
        <source>Export Chrome Trace…</source>
        <translation>导出 Chrome 跟踪文件…</translation>
    </message>
    <message>
        <source>Ctrl+F9</source>
        <translation>Ctrl+F9</translation>
    </message>
    <message>
        <source>Export Chrome Trace</source>
        <translation>导出 Chrome 跟踪文件</translation>
    </message>
    <message>
        <source>Trace (*.json)</source>
        <translation>跟踪文件 (*.json)</translation>
    </message>
    <message>
        <source>Order</source>
        <translation>顺序</translation>
    </message>
    <message>
        <source>Time (ms)</source>
        <translation>时间 (ms)</translation>
    </message>
    <message>
        <source>Share (%)</source>
        <translation>占比 (%)</translation>
    </message>
    <message>
        <source>GFLOP/s</source>
        <translation>GFLOP/s</translation>
    </message>
    <message>
        <source>Moved (MB)</source>
        <translation>数据量 (MB)</translation>
    </message>
    <message>
        <source>GB/s</source>
        <translation>GB/s</translation>
    </message>
    <message>
        <source>Calls</source>
        <translation>调用次数</translation>
    </message>
    <message>
        <source>Profiling…</source>
        <translation>正在分析性能…</translation>
    </message>
    <message>
        <source>No profile yet</source>
        <translation>尚无性能数据</translation>
    </message>
    <message>
        <source>Profile compiles the model with a timer around each kernel, and runs it.</source>
        <translation>性能分析会在每个内核前后加入计时器，然后编译并运行模型。</translation>
    </message>
    <message>
        <source>%L1 ms a run, the mean of %L2  ·  %L3 kernels  ·  %L4 GFLOP/s  ·  inputs %5</source>
        <translation>每次运行 %L1 ms，%L2 次的均值  ·  %L3 个内核  ·  %L4 GFLOP/s  ·  输入 %5</translation>
    </message>
    <message>
        <source>Rows: %L1  ·  calls: %L2  ·  %L3 ms  ·  %L4% of a run</source>
        <translation>行数：%L1  ·  调用：%L2  ·  %L3 毫秒  ·  占一次运行的 %L4%</translation>
    </message>
    <message>
        <source>Before your change:</source>
        <translation>修改之前：</translation>
    </message>
</context>
<context>
    <name>stairwell::ReadingAids</name>
    <message>
        <source>&amp;Copy</source>
        <translation>复制(&amp;C)</translation>
    </message>
    <message>
        <source>Copy Whole Stage</source>
        <translation>复制整个阶段</translation>
    </message>
    <message>
        <source>Ctrl+Shift+A</source>
        <translation>Ctrl+Shift+A</translation>
    </message>
    <message>
        <source>&amp;Find…</source>
        <translation>查找(&amp;F)…</translation>
    </message>
    <message>
        <source>Find Next</source>
        <translation>查找下一个</translation>
    </message>
    <message>
        <source>F3</source>
        <translation>F3</translation>
    </message>
    <message>
        <source>Find Previous</source>
        <translation>查找上一个</translation>
    </message>
    <message>
        <source>Shift+F3</source>
        <translation>Shift+F3</translation>
    </message>
    <message>
        <source>Previous Change</source>
        <translation>上一处更改</translation>
    </message>
    <message>
        <source>Shift+F8</source>
        <translation>Shift+F8</translation>
    </message>
    <message>
        <source>Next Change</source>
        <translation>下一处更改</translation>
    </message>
    <message>
        <source>F8</source>
        <translation>F8</translation>
    </message>
    <message>
        <source>Go to &amp;Definition</source>
        <translation>转到定义(&amp;D)</translation>
    </message>
    <message>
        <source>F12</source>
        <translation>F12</translation>
    </message>
    <message>
        <source>Go to Next &amp;Use</source>
        <translation>转到下一处使用(&amp;U)</translation>
    </message>
    <message>
        <source>Shift+F12</source>
        <translation>Shift+F12</translation>
    </message>
    <message>
        <source>Go to F&amp;unction…</source>
        <translation>转到函数(&amp;N)…</translation>
    </message>
    <message>
        <source>Ctrl+Shift+O</source>
        <translation>Ctrl+Shift+O</translation>
    </message>
    <message>
        <source>Go to &amp;Line…</source>
        <translation>转到行(&amp;L)…</translation>
    </message>
    <message>
        <source>Ctrl+L</source>
        <translation>Ctrl+L</translation>
    </message>
    <message>
        <source>Fold or Unfold Region</source>
        <translation>折叠或展开区域</translation>
    </message>
    <message>
        <source>Ctrl+[</source>
        <translation>Ctrl+[</translation>
    </message>
    <message>
        <source>Unfold All Regions</source>
        <translation>展开所有区域</translation>
    </message>
    <message>
        <source>Ctrl+]</source>
        <translation>Ctrl+]</translation>
    </message>
    <message>
        <source>Defined on line %1. Uses: %2</source>
        <translation>定义于第 %1 行。使用次数：%2</translation>
    </message>
    <message>
        <source>lines %1–%2</source>
        <translation>第 %1–%2 行</translation>
    </message>
    <message>
        <source>Go to function</source>
        <translation>转到函数</translation>
    </message>
    <message>
        <source>Go to Line</source>
        <translation>转到行</translation>
    </message>
    <message>
        <source>Line:</source>
        <translation>行：</translation>
    </message>
    <message>
        <source>&amp;Replace…</source>
        <translation>替换(&amp;R)…</translation>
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
        <translation>使用 -O3（调优流水线）</translation>
    </message>
    <message>
        <source>Ctrl+Alt+3</source>
        <translation>Ctrl+Alt+3</translation>
    </message>
    <message>
        <source>Use -O0, Plain Loops</source>
        <translation>使用 -O0（朴素循环）</translation>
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
        <translation>尺寸和目标(&amp;S)…</translation>
    </message>
    <message>
        <source>Ctrl+T</source>
        <translation>Ctrl+T</translation>
    </message>
    <message>
        <source>Copy &amp;Command Line</source>
        <translation>复制命令行(&amp;C)</translation>
    </message>
    <message>
        <source>Ctrl+Shift+C</source>
        <translation>Ctrl+Shift+C</translation>
    </message>
    <message>
        <source>The pipeline</source>
        <translation>流水线</translation>
    </message>
    <message>
        <source>The function to compile</source>
        <translation>要编译的函数</translation>
    </message>
    <message>
        <source>Choose Pipeline</source>
        <translation>选择流水线</translation>
    </message>
    <message>
        <source>Choose Function</source>
        <translation>选择函数</translation>
    </message>
    <message>
        <source>Copied the command line.</source>
        <translation>已复制命令行。</translation>
    </message>
    <message>
        <source>Sizes and target</source>
        <translation>尺寸和目标</translation>
    </message>
    <message>
        <source>-O3  tuned</source>
        <translation>-O3  调优</translation>
    </message>
    <message>
        <source>-O0  plain loops</source>
        <translation>-O0  朴素循环</translation>
    </message>
    <message>
        <source>RUN line</source>
        <translation>RUN 行</translation>
    </message>
    <message>
        <source>Your pipeline</source>
        <translation>自定义流水线</translation>
    </message>
    <message>
        <source>part %1</source>
        <translation>第 %1 部分</translation>
    </message>
    <message>
        <source>@%1 in part %2</source>
        <translation>第 %2 部分中的 @%1</translation>
    </message>
    <message>
        <source>The whole file</source>
        <translation>整个文件</translation>
    </message>
    <message>
        <source>Use the File&apos;s RUN Line or Script</source>
        <translation>使用文件的 RUN 行或脚本</translation>
    </message>
    <message>
        <source>Transform script</source>
        <translation>变换脚本</translation>
    </message>
</context>
<context>
    <name>stairwell::Recorder</name>
    <message>
        <source>Record a Com&amp;piler…</source>
        <translation>录制编译器(&amp;P)…</translation>
    </message>
    <message>
        <source>Ctrl+Alt+R</source>
        <translation>Ctrl+Alt+R</translation>
    </message>
    <message>
        <source>Record a Compiler</source>
        <translation>录制编译器</translation>
    </message>
    <message>
        <source>A compiler built on MLIR or LLVM, or a script that uses Triton or JAX. Its passes open as they arrive. No shell sees the command.</source>
        <translation>基于 MLIR 或 LLVM 的编译器，或使用 Triton、JAX 的脚本。各个 pass 一到即可查看。命令不经过 shell。</translation>
    </message>
    <message>
        <source>Record</source>
        <translation>录制</translation>
    </message>
    <message>
        <source>Command</source>
        <translation>命令</translation>
    </message>
    <message>
        <source>Run it in</source>
        <translation>运行目录</translation>
    </message>
    <message>
        <source>Keep the dumps in</source>
        <translation>转储保存到</translation>
    </message>
</context>
<context>
    <name>stairwell::ReplaceBar</name>
    <message>
        <source>Find</source>
        <translation>查找</translation>
    </message>
    <message>
        <source>Previous match</source>
        <translation>上一个匹配</translation>
    </message>
    <message>
        <source>Next match</source>
        <translation>下一个匹配</translation>
    </message>
    <message>
        <source>Replace with</source>
        <translation>替换为</translation>
    </message>
    <message>
        <source>After a regular expression, \1 stands for its first group</source>
        <translation>使用正则表达式时，\1 表示第一个分组</translation>
    </message>
    <message>
        <source>Replace</source>
        <translation>替换</translation>
    </message>
    <message>
        <source>Replace All</source>
        <translation>全部替换</translation>
    </message>
    <message>
        <source>Close</source>
        <translation>关闭</translation>
    </message>
    <message>
        <source>No matches</source>
        <translation>无匹配</translation>
    </message>
    <message>
        <source>Replaced: %L1</source>
        <translation>已替换：%L1</translation>
    </message>
</context>
<context>
    <name>stairwell::RewriteBar</name>
    <message>
        <source>Pattern, op or node</source>
        <translation>模式、操作或节点</translation>
    </message>
    <message>
        <source>There is no further such rewrite.</source>
        <translation>没有更多这样的重写。</translation>
    </message>
    <message>
        <source>Open or Close the Pass</source>
        <translation>展开或收起 Pass</translation>
    </message>
    <message>
        <source>Alt+Return</source>
        <translation>Alt+Return</translation>
    </message>
    <message>
        <source>Previous Rewrite</source>
        <translation>上一个重写</translation>
    </message>
    <message>
        <source>Alt+Shift+Up</source>
        <translation>Alt+Shift+Up</translation>
    </message>
    <message>
        <source>Next Rewrite</source>
        <translation>下一个重写</translation>
    </message>
    <message>
        <source>Alt+Shift+Down</source>
        <translation>Alt+Shift+Down</translation>
    </message>
    <message>
        <source>Previous Rewrite of the Selection</source>
        <translation>所选内容的上一个重写</translation>
    </message>
    <message>
        <source>Alt+Shift+PgUp</source>
        <translation>Alt+Shift+PgUp</translation>
    </message>
    <message>
        <source>Next Rewrite of the Selection</source>
        <translation>所选内容的下一个重写</translation>
    </message>
    <message>
        <source>Alt+Shift+PgDown</source>
        <translation>Alt+Shift+PgDown</translation>
    </message>
    <message>
        <source>Replaying the pass…</source>
        <translation>正在重放 Pass…</translation>
    </message>
    <message>
        <source>All patterns (%L1)</source>
        <translation>所有模式（%L1）</translation>
    </message>
    <message>
        <source>%1 (%L2)</source>
        <translation>%1（%L2）</translation>
    </message>
</context>
<context>
    <name>stairwell::Roofline</name>
    <message>
        <source>Roofline</source>
        <translation>屋顶线</translation>
    </message>
    <message>
        <source>GFLOP/s, over operations per byte</source>
        <translation>纵轴 GFLOP/s，横轴每字节运算数</translation>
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
        <translation>屋顶线</translation>
    </message>
    <message>
        <source>Profile</source>
        <translation>性能分析</translation>
    </message>
    <message>
        <source>Measure the Roofs Again</source>
        <translation>重新测量上限</translation>
    </message>
    <message>
        <source>Ctrl+Shift+F9</source>
        <translation>Ctrl+Shift+F9</translation>
    </message>
    <message>
        <source>The profile failed</source>
        <translation>性能分析失败</translation>
    </message>
    <message>
        <source>Kernel</source>
        <translation>内核</translation>
    </message>
    <message>
        <source>Nodes</source>
        <translation>节点</translation>
    </message>
    <message>
        <source>Roof</source>
        <translation>上限</translation>
    </message>
    <message>
        <source>Reached (%)</source>
        <translation>已达 (%)</translation>
    </message>
    <message>
        <source>Spare (ms)</source>
        <translation>可省 (毫秒)</translation>
    </message>
    <message>
        <source>Profiling…</source>
        <translation>正在分析性能…</translation>
    </message>
    <message>
        <source>No profile yet</source>
        <translation>尚无性能分析</translation>
    </message>
    <message>
        <source>A profile shows how far each kernel is from what this machine can do.</source>
        <translation>性能分析会显示每个内核距本机极限还有多远。</translation>
    </message>
</context>
<context>
    <name>stairwell::RunController</name>
    <message>
        <source>Compile for the Inputs</source>
        <translation>针对这些输入编译</translation>
    </message>
    <message>
        <source>Waiting for the pipeline…</source>
        <translation>正在等待流水线…</translation>
    </message>
    <message>
        <source>The pipeline did not finish, so there is nothing to run.</source>
        <translation>流水线未完成，因此没有可运行的内容。</translation>
    </message>
    <message>
        <source>This stage is still being compiled.</source>
        <translation>此阶段仍在编译。</translation>
    </message>
    <message>
        <source>Running…</source>
        <translation>正在运行…</translation>
    </message>
    <message>
        <source>%1 ms, median of %L2</source>
        <translation>%1 ms，%L2 次的中位数</translation>
    </message>
    <message>
        <source>%1 ms</source>
        <translation>%1 ms</translation>
    </message>
    <message>
        <source>finished as at -O0</source>
        <translation>按 -O0 完成其余部分</translation>
    </message>
    <message>
        <source>Cancelled.</source>
        <translation>已取消。</translation>
    </message>
</context>
<context>
    <name>stairwell::RunSettingsDialog</name>
    <message>
        <source>Run Settings</source>
        <translation>运行设置</translation>
    </message>
    <message>
        <source>Timing and comparison</source>
        <translation>计时与比较</translation>
    </message>
    <message>
        <source>Timed runs</source>
        <translation>计时运行次数</translation>
    </message>
    <message>
        <source>Relative tolerance</source>
        <translation>相对容差</translation>
    </message>
    <message>
        <source>Absolute tolerance</source>
        <translation>绝对容差</translation>
    </message>
    <message>
        <source>Random values</source>
        <translation>随机值</translation>
    </message>
    <message>
        <source>Seed</source>
        <translation>种子</translation>
    </message>
    <message>
        <source>Range</source>
        <translation>范围</translation>
    </message>
    <message>
        <source>-1 1, or 0 1 for integers</source>
        <translation>-1 1，整数为 0 1</translation>
    </message>
    <message>
        <source>Images</source>
        <translation>图像</translation>
    </message>
    <message>
        <source>Size</source>
        <translation>大小</translation>
    </message>
    <message>
        <source>Scale and crop</source>
        <translation>缩放并裁剪</translation>
    </message>
    <message>
        <source>Stretch</source>
        <translation>拉伸</translation>
    </message>
    <message>
        <source>Keep</source>
        <translation>保持不变</translation>
    </message>
    <message>
        <source>Layout</source>
        <translation>布局</translation>
    </message>
    <message>
        <source>From the input&apos;s shape</source>
        <translation>由输入的形状决定</translation>
    </message>
    <message>
        <source>Channels</source>
        <translation>通道</translation>
    </message>
    <message>
        <source>Multiply by</source>
        <translation>乘以</translation>
    </message>
    <message>
        <source>1/255, or 1 for integers</source>
        <translation>1/255，整数为 1</translation>
    </message>
    <message>
        <source>Subtract</source>
        <translation>减去</translation>
    </message>
    <message>
        <source>ImageNet: 0.485 0.456 0.406</source>
        <translation>ImageNet: 0.485 0.456 0.406</translation>
    </message>
    <message>
        <source>Divide by</source>
        <translation>除以</translation>
    </message>
    <message>
        <source>ImageNet: 0.229 0.224 0.225</source>
        <translation>ImageNet: 0.229 0.224 0.225</translation>
    </message>
    <message>
        <source>%1: “%2” is not a number. Write decimals with a point, and part numbers with spaces.</source>
        <translation>%1：“%2”不是数字。小数请用小数点，数字之间用空格分隔。</translation>
    </message>
    <message numerus="yes">
        <source>%1 cannot take %n number(s).</source>
        <translation>
            <numerusform>%1 不能接受 %n 个数字。</numerusform>
        </translation>
    </message>
    <message>
        <source>A tolerance cannot be negative.</source>
        <translation>容差不能为负数。</translation>
    </message>
</context>
<context>
    <name>stairwell::RunToolBar</name>
    <message>
        <source>Run</source>
        <translation>运行</translation>
    </message>
    <message>
        <source>Run This Stage</source>
        <translation>运行此阶段</translation>
    </message>
    <message>
        <source>Stop the Run</source>
        <translation>停止运行</translation>
    </message>
    <message>
        <source>Where inputs come from, unless one is given its own values</source>
        <translation>未单独指定值的输入的来源</translation>
    </message>
    <message>
        <source>Run Settings…</source>
        <translation>运行设置…</translation>
    </message>
    <message>
        <source>Compare Outputs with Files…</source>
        <translation>将输出与文件比较…</translation>
    </message>
    <message>
        <source>Choose the Expected Outputs</source>
        <translation>选择期望输出</translation>
    </message>
    <message>
        <source>Tensors (*.npy *.npz *.pb *.csv)</source>
        <translation>张量 (*.npy *.npz *.pb *.csv)</translation>
    </message>
    <message>
        <source>Load Labels…</source>
        <translation>加载标签…</translation>
    </message>
    <message>
        <source>Choose a File with One Label on Each Line</source>
        <translation>选择每行一个标签的文件</translation>
    </message>
    <message>
        <source>Save the Tensor…</source>
        <translation>保存张量…</translation>
    </message>
    <message>
        <source>Save the Tensor</source>
        <translation>保存张量</translation>
    </message>
    <message>
        <source>NumPy (*.npy)</source>
        <translation>NumPy (*.npy)</translation>
    </message>
    <message>
        <source>ONNX tensor (*.pb)</source>
        <translation>ONNX 张量 (*.pb)</translation>
    </message>
    <message>
        <source>CSV (*.csv)</source>
        <translation>CSV (*.csv)</translation>
    </message>
    <message>
        <source>Probe the Selected Tensor</source>
        <translation>探查所选张量</translation>
    </message>
    <message>
        <source>Probe</source>
        <translation>探查</translation>
    </message>
    <message>
        <source>Find the First NaN or Infinity</source>
        <translation>查找首个 NaN 或无穷大</translation>
    </message>
    <message>
        <source>First NaN</source>
        <translation>首个 NaN</translation>
    </message>
    <message>
        <source>Compare Nodes with Reference Values…</source>
        <translation>将节点与参考值比较…</translation>
    </message>
    <message>
        <source>Choose the Reference Values</source>
        <translation>选择参考值</translation>
    </message>
    <message>
        <source>Tensors by name (*.npz)</source>
        <translation>按名称存放的张量 (*.npz)</translation>
    </message>
    <message>
        <source>Find the Pass to Blame</source>
        <translation>定位出错的 Pass</translation>
    </message>
    <message>
        <source>Blame</source>
        <translation>定位</translation>
    </message>
    <message>
        <source>Reduce to a Small Reproducer…</source>
        <translation>缩减为最小复现…</translation>
    </message>
    <message>
        <source>Choose a Folder for the Reproducer</source>
        <translation>选择存放复现用例的文件夹</translation>
    </message>
    <message>
        <source>Random values</source>
        <translation>随机值</translation>
    </message>
    <message>
        <source>Test-data folder…</source>
        <translation>测试数据文件夹…</translation>
    </message>
    <message>
        <source>Choose an ONNX Test-Data Folder</source>
        <translation>选择 ONNX 测试数据文件夹</translation>
    </message>
</context>
<context>
    <name>stairwell::RunView</name>
    <message>
        <source>Run</source>
        <translation>运行</translation>
    </message>
    <message>
        <source>Reduce…</source>
        <translation>缩减…</translation>
    </message>
    <message>
        <source>Copy the Command</source>
        <translation>复制命令</translation>
    </message>
    <message>
        <source>The pipeline has changed since this run.</source>
        <translation>此次运行之后流水线已更改。</translation>
    </message>
    <message>
        <source>Nothing to run</source>
        <translation>没有可运行的内容</translation>
    </message>
    <message>
        <source>Random values</source>
        <translation>随机值</translation>
    </message>
    <message>
        <source>typed</source>
        <translation>键入</translation>
    </message>
    <message>
        <source>No values yet</source>
        <translation>尚无值</translation>
    </message>
    <message>
        <source>Press F5 to run the model.</source>
        <translation>按 F5 运行模型。</translation>
    </message>
    <message>
        <source>%1: %2</source>
        <translation>%1：%2</translation>
    </message>
    <message numerus="yes">
        <source>%1 has %n label(s), but no output has an axis of that size.</source>
        <translation>
            <numerusform>%1 有 %n 个标签，但没有输出具有该大小的轴。</numerusform>
        </translation>
    </message>
    <message>
        <source>What the program printed</source>
        <translation>程序打印的内容</translation>
    </message>
    <message>
        <source>Another compiler&apos;s IR</source>
        <translation>其他编译器的 IR</translation>
    </message>
    <message>
        <source>A stage that is all in upstream dialects can be run: press Ctrl+F5.</source>
        <translation>只含上游方言的阶段可以运行：请按 Ctrl+F5。</translation>
    </message>
</context>
<context>
    <name>stairwell::ScheduleForm</name>
    <message>
        <source>off</source>
        <translation>关</translation>
    </message>
    <message>
        <source>Whether what reads the result of %1 may join its kernel</source>
        <translation>读取 %1 结果的操作是否可并入其内核</translation>
    </message>
    <message>
        <source>Fuse after</source>
        <translation>在其后融合</translation>
    </message>
</context>
<context>
    <name>stairwell::ScheduleView</name>
    <message>
        <source>Schedule</source>
        <translation>调度</translation>
    </message>
    <message>
        <source>Kernel</source>
        <translation>内核</translation>
    </message>
    <message>
        <source>Reset</source>
        <translation>重置</translation>
    </message>
    <message>
        <source>Leave this kernel&apos;s schedule to the cost model</source>
        <translation>由代价模型决定此内核的调度</translation>
    </message>
    <message>
        <source>No schedules</source>
        <translation>没有调度</translation>
    </message>
    <message>
        <source>Listing the kernels…</source>
        <translation>正在列出内核…</translation>
    </message>
    <message>
        <source>Kernels get their schedules from the pass choose-schedules, at -O3.</source>
        <translation>内核的调度由 -O3 下的 choose-schedules 给出。</translation>
    </message>
    <message>
        <source>Stop tuning before you change a schedule.</source>
        <translation>更改调度前请先停止调优。</translation>
    </message>
    <message>
        <source>Compiling, checking and timing this kernel…</source>
        <translation>正在编译、检查此内核并计时…</translation>
    </message>
    <message>
        <source>%L1 ms alone  ·  %L2 ± %L3 of the default&apos;s time  ·  agrees with the default schedule within %L4</source>
        <translation>单独运行 %L1 毫秒  ·  默认用时的 %L2 ± %L3  ·  与默认调度的误差在 %L4 以内</translation>
    </message>
    <message>
        <source>%L1 ms alone  ·  %L2 ± %L3 of the default&apos;s time  ·  agrees with plain loops within %L4</source>
        <translation>单独运行 %L1 毫秒  ·  默认用时的 %L2 ± %L3  ·  与普通循环的误差在 %L4 以内</translation>
    </message>
    <message>
        <source>Change Schedule</source>
        <translation>更改调度</translation>
    </message>
    <message>
        <source>Allow Fusion</source>
        <translation>允许融合</translation>
    </message>
    <message>
        <source>Forbid Fusion</source>
        <translation>禁止融合</translation>
    </message>
    <message>
        <source>Time</source>
        <translation>计时</translation>
    </message>
    <message>
        <source>Compile, check and time this kernel alone</source>
        <translation>单独编译、检查此内核并计时</translation>
    </message>
</context>
<context>
    <name>stairwell::SearchView</name>
    <message>
        <source>Find in all stages</source>
        <translation>在所有阶段中查找</translation>
    </message>
    <message>
        <source>Search</source>
        <translation>搜索</translation>
    </message>
    <message>
        <source>Stage</source>
        <translation>阶段</translation>
    </message>
    <message>
        <source>Matches</source>
        <translation>匹配</translation>
    </message>
    <message>
        <source>First match</source>
        <translation>首个匹配</translation>
    </message>
    <message>
        <source>The search failed</source>
        <translation>搜索失败</translation>
    </message>
    <message>
        <source>No stage has it</source>
        <translation>所有阶段中均未找到</translation>
    </message>
    <message>
        <source>Where does it first appear?</source>
        <translation>它最早出现在哪里？</translation>
    </message>
    <message>
        <source>Type an op, a type or a name, and press Enter.</source>
        <translation>输入算子、类型或名称，然后按回车键。</translation>
    </message>
    <message>
        <source>Searching…</source>
        <translation>正在搜索…</translation>
    </message>
    <message>
        <source>First in %1, last in %2</source>
        <translation>最早在 %1，最后在 %2</translation>
    </message>
    <message>
        <source>Change</source>
        <translation>变化</translation>
    </message>
</context>
<context>
    <name>stairwell::SliceControls</name>
    <message>
        <source>Axis %1</source>
        <translation>轴 %1</translation>
    </message>
    <message>
        <source>Rows</source>
        <translation>行</translation>
    </message>
    <message>
        <source>Columns</source>
        <translation>列</translation>
    </message>
    <message>
        <source>The axis that runs along them</source>
        <translation>沿此方向的轴</translation>
    </message>
</context>
<context>
    <name>stairwell::StartPage</name>
    <message>
        <source>Open a File…</source>
        <translation>打开文件…</translation>
    </message>
    <message>
        <source>Stairwell</source>
        <translation>Stairwell</translation>
    </message>
    <message>
        <source>Follow a model down to machine code, one pass at a time.</source>
        <translation>逐个 Pass 追踪模型，直到机器码。</translation>
    </message>
    <message>
        <source>Digit classifier</source>
        <translation>数字分类器</translation>
    </message>
    <message>
        <source>A small trained network with inputs to run it on. A good place to start.</source>
        <translation>一个训练好的小型网络，附带输入，适合入门。</translation>
    </message>
    <message>
        <source>Residual network</source>
        <translation>残差网络</translation>
    </message>
    <message>
        <source>Three residual blocks, whose memory pool shows how buffers are reused.</source>
        <translation>三个残差块，其内存池展示了缓冲区如何复用。</translation>
    </message>
    <message>
        <source>Attention layer</source>
        <translation>注意力层</translation>
    </message>
    <message>
        <source>A transformer encoder layer with a dynamic batch and length.</source>
        <translation>批大小和长度均为动态的 Transformer 编码器层。</translation>
    </message>
    <message>
        <source>Recent</source>
        <translation>最近</translation>
    </message>
    <message>
        <source>Samples</source>
        <translation>示例</translation>
    </message>
    <message>
        <source>You can also drop an ONNX model, an MLIR file, a log of pass dumps or a workspace here.</source>
        <translation>也可以将 ONNX 模型、MLIR 文件、Pass 转储日志或工作区拖放到此处。</translation>
    </message>
    <message>
        <source>JAX program</source>
        <translation>JAX 程序</translation>
    </message>
    <message>
        <source>A router that picks two experts for each token, as JAX prints it in StableHLO.</source>
        <translation>为每个词元选择两个专家的路由器，即 JAX 输出的 StableHLO。</translation>
    </message>
    <message>
        <source>linalg with a transform script</source>
        <translation>带变换脚本的 linalg</translation>
    </message>
    <message>
        <source>A product that prints its result, and a script that tiles it, op by op.</source>
        <translation>一个打印结果的矩阵乘积，以及逐步对其分块的脚本。</translation>
    </message>
    <message>
        <source>TOSA filter</source>
        <translation>TOSA 滤波器</translation>
    </message>
    <message>
        <source>An integer convolution that finds the edges in a picture of unsigned bytes.</source>
        <translation>在无符号字节图像中查找边缘的整数卷积。</translation>
    </message>
</context>
<context>
    <name>stairwell::Summary</name>
    <message>
        <source>the same</source>
        <translation>相同</translation>
    </message>
    <message>
        <source>in another order</source>
        <translation>顺序不同</translation>
    </message>
    <message>
        <source>%L1 ms</source>
        <translation>%L1 ms</translation>
    </message>
    <message>
        <source>within noise (± %L1%)</source>
        <translation>在噪声范围内（± %L1%）</translation>
    </message>
    <message>
        <source>%L1 times slower ± %L2</source>
        <translation>慢 %L1 倍 ± %L2</translation>
    </message>
    <message>
        <source>%L1% faster ± %L2</source>
        <translation>快 %L1% ± %L2</translation>
    </message>
    <message>
        <source>%L1% slower ± %L2</source>
        <translation>慢 %L1% ± %L2</translation>
    </message>
    <message>
        <source>Own pipeline</source>
        <translation>自定义流水线</translation>
    </message>
    <message>
        <source>B against A</source>
        <translation>B 对比 A</translation>
    </message>
    <message>
        <source>Run time</source>
        <translation>运行时间</translation>
    </message>
    <message>
        <source>not timed by turns</source>
        <translation>未轮流计时</translation>
    </message>
    <message>
        <source>Memory pool</source>
        <translation>内存池</translation>
    </message>
    <message>
        <source>Passes</source>
        <translation>Pass</translation>
    </message>
    <message>
        <source>Instructions</source>
        <translation>指令数</translation>
    </message>
    <message>
        <source>Compile time</source>
        <translation>编译时间</translation>
    </message>
    <message>
        <source>%L1 times as large</source>
        <translation>为 %L1 倍</translation>
    </message>
    <message>
        <source>%L1% smaller</source>
        <translation>小 %L1%</translation>
    </message>
    <message>
        <source>%L1% larger</source>
        <translation>大 %L1%</translation>
    </message>
    <message>
        <source>Outputs</source>
        <translation>输出</translation>
    </message>
    <message>
        <source>from different inputs</source>
        <translation>来自不同的输入</translation>
    </message>
    <message>
        <source>agrees to %L1</source>
        <translation>相符，误差 %L1</translation>
    </message>
    <message>
        <source>Output “%1”</source>
        <translation>输出“%1”</translation>
    </message>
</context>
<context>
    <name>stairwell::TargetDialog</name>
    <message>
        <source>this machine&apos;s</source>
        <translation>与本机相同</translation>
    </message>
    <message>
        <source>threads: %1</source>
        <translation>线程：%1</translation>
    </message>
    <message>
        <source>Sizes and Target</source>
        <translation>尺寸和目标</translation>
    </message>
    <message>
        <source>Sizes</source>
        <translation>尺寸</translation>
    </message>
    <message>
        <source>Target</source>
        <translation>目标</translation>
    </message>
    <message>
        <source>&amp;Threads</source>
        <translation>线程(&amp;T)</translation>
    </message>
    <message>
        <source>all cores</source>
        <translation>所有核心</translation>
    </message>
    <message>
        <source>&amp;CPU</source>
        <translation>&amp;CPU</translation>
    </message>
    <message>
        <source>T&amp;riple</source>
        <translation>三元组(&amp;R)</translation>
    </message>
    <message>
        <source>dynamic</source>
        <translation>动态</translation>
    </message>
    <message>
        <source>Shape of %1</source>
        <translation>%1 的形状</translation>
    </message>
    <message>
        <source>Every size of this model&apos;s inputs is fixed.</source>
        <translation>此模型输入的所有尺寸都是固定的。</translation>
    </message>
    <message>
        <source>Write a shape as whole numbers, such as 1x3x224x224.</source>
        <translation>请用整数书写形状，例如 1x3x224x224。</translation>
    </message>
    <message>
        <source>Set Sizes and Target</source>
        <translation>设置尺寸和目标</translation>
    </message>
    <message>
        <source>constants: %1</source>
        <translation>常量：%1</translation>
    </message>
    <message>
        <source>schedules: %1</source>
        <translation>调度：%1</translation>
    </message>
    <message>
        <source>pool within %1</source>
        <translation>内存池不超过 %1</translation>
    </message>
    <message>
        <source>none, or such as 1.5MB</source>
        <translation>无，或如 1.5MB</translation>
    </message>
    <message>
        <source>&amp;Memory budget</source>
        <translation>内存预算(&amp;M)</translation>
    </message>
    <message>
        <source>Write a budget in bytes, or as 1.5MB or 512KiB.</source>
        <translation>请以字节数或 1.5MB、512KiB 的形式填写预算。</translation>
    </message>
</context>
<context>
    <name>stairwell::TensorList</name>
    <message>
        <source>Tensor</source>
        <translation>张量</translation>
    </message>
    <message>
        <source>Type</source>
        <translation>类型</translation>
    </message>
    <message>
        <source>✓ agrees</source>
        <translation>✓ 一致</translation>
    </message>
    <message>
        <source>✗ differs</source>
        <translation>✗ 不一致</translation>
    </message>
    <message>
        <source>probe</source>
        <translation>探查</translation>
    </message>
    <message>
        <source>input</source>
        <translation>输入</translation>
    </message>
    <message>
        <source>output</source>
        <translation>输出</translation>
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
        <translation>值</translation>
    </message>
    <message>
        <source>Image</source>
        <translation>图像</translation>
    </message>
    <message>
        <source>Histogram</source>
        <translation>直方图</translation>
    </message>
    <message>
        <source>Largest</source>
        <translation>最大值</translation>
    </message>
    <message>
        <source>Position</source>
        <translation>位置</translation>
    </message>
    <message>
        <source>Label</source>
        <translation>标签</translation>
    </message>
    <message>
        <source>Value</source>
        <translation>值</translation>
    </message>
    <message>
        <source>%L1 values</source>
        <translation>%L1 个值</translation>
    </message>
    <message>
        <source>%L1 NaN</source>
        <translation>%L1 个 NaN</translation>
    </message>
    <message>
        <source>%L1 infinite</source>
        <translation>%L1 个无穷大</translation>
    </message>
    <message>
        <source>%1 to %2</source>
        <translation>%1 至 %2</translation>
    </message>
    <message>
        <source>mean %1 ± %2</source>
        <translation>均值 %1 ± %2</translation>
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
        <translation>上次运行的时间线</translation>
    </message>
    <message>
        <source>%L1 ms, from %L2 ms</source>
        <translation>%L1 ms，始于 %L2 ms</translation>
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
        <translation>工具</translation>
    </message>
    <message>
        <source>iree-opt, or a path. Empty for no tool</source>
        <translation>iree-opt 或路径。留空则不使用工具</translation>
    </message>
    <message>
        <source>Browse…</source>
        <translation>浏览…</translation>
    </message>
    <message>
        <source>Choose a Tool</source>
        <translation>选择一个工具</translation>
    </message>
    <message>
        <source>In MLIR&apos;s pipeline syntax, or add them later</source>
        <translation>使用 MLIR 的流水线语法，也可稍后添加</translation>
    </message>
    <message>
        <source>Empty for those of the RUN line</source>
        <translation>留空则使用 RUN 行中的 pass</translation>
    </message>
    <message>
        <source>A minute, and more for large IR</source>
        <translation>一分钟，IR 较大时更长</translation>
    </message>
    <message>
        <source>A program like mlir-opt runs these passes first. Stairwell&apos;s own go on from their result if it can read that.</source>
        <translation>先由类似 mlir-opt 的程序运行这些 pass。若 Stairwell 能读懂其结果，则接着运行自己的 pass。</translation>
    </message>
    <message>
        <source>Program</source>
        <translation>程序</translation>
    </message>
    <message>
        <source>Passes</source>
        <translation>Pass</translation>
    </message>
    <message>
        <source>Other flags</source>
        <translation>其他选项</translation>
    </message>
    <message>
        <source>Time for a pass</source>
        <translation>单个 pass 的时限</translation>
    </message>
    <message>
        <source>Choose Tool</source>
        <translation>选择工具</translation>
    </message>
    <message>
        <source>There is no program %1.</source>
        <translation>找不到程序 %1。</translation>
    </message>
</context>
<context>
    <name>stairwell::ToolWatch</name>
    <message>
        <source>Outside T&amp;ool…</source>
        <translation>外部工具(&amp;O)…</translation>
    </message>
    <message>
        <source>This would run %1 with the file&apos;s passes and flags. Agree only if you trust it.</source>
        <translation>这将以文件中的 pass 和选项运行 %1。请仅在信任它时同意。</translation>
    </message>
    <message>
        <source>Always Allow This Program</source>
        <translation>始终允许此程序</translation>
    </message>
    <message>
        <source>Copy the Command</source>
        <translation>复制命令</translation>
    </message>
    <message>
        <source>Reduce…</source>
        <translation>缩减…</translation>
    </message>
    <message>
        <source>This is another compiler&apos;s IR. Its own opt tool can run passes on it.</source>
        <translation>这是其他编译器的 IR。可用它自己的 opt 工具运行 pass。</translation>
    </message>
    <message>
        <source>Choose a Tool…</source>
        <translation>选择工具…</translation>
    </message>
    <message>
        <source>This file is a test of %1.</source>
        <translation>此文件是 %1 的测试。</translation>
    </message>
    <message>
        <source>Use Its RUN Line</source>
        <translation>使用其 RUN 行</translation>
    </message>
    <message>
        <source>Run It in %1</source>
        <translation>在 %1 中运行</translation>
    </message>
    <message>
        <source>Choose Tool</source>
        <translation>选择工具</translation>
    </message>
    <message>
        <source>Ctrl+Alt+U</source>
        <translation>Ctrl+Alt+U</translation>
    </message>
    <message>
        <source>To compile StableHLO, start Stairwell with the python3 of JAX, or iree-opt, on PATH.</source>
        <translation>要编译 StableHLO，请在 PATH 中含有 JAX 的 python3 或 iree-opt 时启动 Stairwell。</translation>
    </message>
</context>
<context>
    <name>stairwell::TrialPlot</name>
    <message>
        <source>Trials</source>
        <translation>试验</translation>
    </message>
    <message>
        <source>Trials, and the whole model</source>
        <translation>各次试验与整个模型</translation>
    </message>
    <message>
        <source>%L1 s</source>
        <translation>%L1 秒</translation>
    </message>
</context>
<context>
    <name>stairwell::TuningControls</name>
    <message>
        <source>Tune Kernel</source>
        <translation>调优内核</translation>
    </message>
    <message>
        <source>F10</source>
        <translation>F10</translation>
    </message>
    <message>
        <source>Tune Model</source>
        <translation>调优模型</translation>
    </message>
    <message>
        <source>Ctrl+F10</source>
        <translation>Ctrl+F10</translation>
    </message>
    <message>
        <source> s</source>
        <translation> 秒</translation>
    </message>
    <message>
        <source>The longest that tuning may take</source>
        <translation>调优的最长用时</translation>
    </message>
    <message>
        <source>Stop Tuning</source>
        <translation>停止调优</translation>
    </message>
    <message>
        <source>Shift+F10</source>
        <translation>Shift+F10</translation>
    </message>
    <message>
        <source>Schedules (*.json)</source>
        <translation>调度 (*.json)</translation>
    </message>
    <message>
        <source>Load Schedules…</source>
        <translation>加载调度…</translation>
    </message>
    <message>
        <source>Ctrl+Shift+F10</source>
        <translation>Ctrl+Shift+F10</translation>
    </message>
    <message>
        <source>Load Schedules</source>
        <translation>加载调度</translation>
    </message>
    <message>
        <source>Save Schedules…</source>
        <translation>保存调度…</translation>
    </message>
    <message>
        <source>Ctrl+Alt+S</source>
        <translation>Ctrl+Alt+S</translation>
    </message>
    <message>
        <source>Save Schedules</source>
        <translation>保存调度</translation>
    </message>
    <message>
        <source>Tuning: %L1 trials  ·  the model takes %L2 ms, from %L3</source>
        <translation>调优中：%L1 次试验  ·  模型用时 %L2 毫秒，原为 %L3</translation>
    </message>
    <message>
        <source>Tuning…</source>
        <translation>正在调优…</translation>
    </message>
    <message>
        <source>No schedule made the whole model faster, in %L1 trials.</source>
        <translation>%L1 次试验中没有调度能使整个模型更快。</translation>
    </message>
    <message>
        <source>Tune</source>
        <translation>调优</translation>
    </message>
    <message>
        <source>Tuned from %L1 to %L2 ms, in %L3 trials.</source>
        <translation>经 %L3 次试验，从 %L1 毫秒降至 %L2 毫秒。</translation>
    </message>
</context>
<context>
    <name>stairwell::WhyView</name>
    <message>
        <source>Why</source>
        <translation>原因</translation>
    </message>
    <message>
        <source>All remarks</source>
        <translation>所有说明</translation>
    </message>
    <message>
        <source>Declined</source>
        <translation>已放弃</translation>
    </message>
    <message>
        <source>Done</source>
        <translation>已执行</translation>
    </message>
    <message>
        <source>Found</source>
        <translation>发现</translation>
    </message>
    <message>
        <source>Filter</source>
        <translation>筛选</translation>
    </message>
    <message>
        <source>&amp;Why?</source>
        <translation>为什么？(&amp;W)</translation>
    </message>
    <message>
        <source>Ctrl+Y</source>
        <translation>Ctrl+Y</translation>
    </message>
    <message>
        <source>No remarks</source>
        <translation>没有说明</translation>
    </message>
    <message>
        <source>No stage yet</source>
        <translation>尚无阶段</translation>
    </message>
    <message>
        <source>The selected ops</source>
        <translation>所选算子</translation>
    </message>
    <message>
        <source>Asking the passes…</source>
        <translation>正在询问各个 Pass…</translation>
    </message>
    <message>
        <source>%L1 more are not shown.</source>
        <translation>另有 %L1 条未显示。</translation>
    </message>
    <message>
        <source>No remark matches</source>
        <translation>没有匹配的说明</translation>
    </message>
    <message>
        <source>This pass has no remarks</source>
        <translation>此 Pass 没有说明</translation>
    </message>
    <message>
        <source>Click a line, a node or a buffer to read what all passes decided about it.</source>
        <translation>点击一行、一个节点或一个缓冲区，查看所有 Pass 对它所做的决定。</translation>
    </message>
    <message>
        <source>No pass has a remark about the selection</source>
        <translation>没有 Pass 对所选内容作出说明</translation>
    </message>
    <message>
        <source>declined</source>
        <translation>已放弃</translation>
    </message>
    <message>
        <source>done</source>
        <translation>已执行</translation>
    </message>
    <message>
        <source>found</source>
        <translation>发现</translation>
    </message>
</context>
<context>
    <name>stairwell::WorkerPool</name>
    <message>
        <source>while starting</source>
        <translation>在启动时</translation>
    </message>
    <message>
        <source>in %1</source>
        <translation>位于 %1</translation>
    </message>
    <message>
        <source>while %1</source>
        <translation>在“%1”时</translation>
    </message>
    <message>
        <source>Stopped before it began.</source>
        <translation>尚未开始即已停止。</translation>
    </message>
    <message>
        <source>Stopped %1.</source>
        <translation>已%1停止。</translation>
    </message>
    <message>
        <source>The compiler&apos;s process ended unexpectedly %1: %2.</source>
        <translation>编译器进程%1意外结束：%2。</translation>
    </message>
</context>
<context>
    <name>stairwell::WorkerProcess</name>
    <message>
        <source>exit status %1</source>
        <translation>退出状态 %1</translation>
    </message>
    <message>
        <source>out of memory</source>
        <translation>内存不足</translation>
    </message>
    <message>
        <source>killed, perhaps for lack of memory</source>
        <translation>被终止，可能是内存不足</translation>
    </message>
</context>
</TS>
